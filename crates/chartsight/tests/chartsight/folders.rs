//! A folder or a pattern of files as one table.

use std::path::Path;

use chartsight::{Data, Output, Request, Step};

use crate::{best, data, values};

fn write(folder: &Path, files: &[(&str, &str)]) {
    for (name, text) in files {
        std::fs::create_dir_all(folder.join(name).with_file_name("")).unwrap();
        std::fs::write(folder.join(name), text).unwrap();
    }
}

#[test]
fn files_are_joined_by_name_with_their_partitions() {
    let folder = tempfile::tempdir().unwrap();
    let files = [
        ("sales/region=S%C3%A3o Paulo/a.csv", "shop,sales\nA,1\nB,2\n"),
        ("sales/region=Lima/a.csv", "\u{feff}Sales;Shop\r\n10;A\r\n"),
        ("sales/region=Lima/empty.csv", "shop,sales\n"),
        ("sales/region=__HIVE_DEFAULT_PARTITION__/a.csv", "shop,sales\nB,100\n"),
        ("sales/_temporary/a.csv", "shop,sales\nA,1000\n"),
        ("sales/_SUCCESS", ""),
    ];
    write(folder.path(), &files);
    let open = |path: &str| Data::open(folder.path().join(path), &Default::default());
    for path in ["sales", "sales/*/*.csv"] {
        assert_eq!(values(&best(&open(path).unwrap(), "total sales by region")), ["Lima=10", "São Paulo=3"]);
        assert_eq!(values(&best(&open(path).unwrap(), "total sales by shop")), ["B=102", "A=11"]);
        assert!(Output::new(&folder.path().join(files[0].0), [&*folder.path().join(path)]).is_err());
    }
    write(folder.path(), &[("sales/staff.csv", "name,age\nAnn,30\n")]);
    assert!(open("sales").err().unwrap().to_string().contains("staff.csv has other columns than"));
    assert!(open("sales/*.parquet").err().unwrap().to_string().contains("no Parquet or CSV file"));
}

#[test]
fn many_large_files_give_the_rows_of_one() {
    let (folder, mut random, mut whole) =
        (tempfile::tempdir().unwrap(), fastrand::Rng::with_seed(4), String::from("shop,sales,year\n"));
    for file in 0..240 {
        let rows = Vec::from_iter((0..if file == 7 { 60_000 } else { 1500 }).map(|row| {
            format!(
                "{},{}",
                if (file, row) == (101, 5) { "Zanzibar" } else { ["Oslo", "Rome"][random.usize(..2)] },
                random.u8(..)
            )
        }));
        write(
            folder.path(),
            &[(&format!("year={}/{file}.csv", 2000 + file / 20), &format!("shop,sales\n{}\n", rows.join("\n")))],
        );
        whole.extend(rows.iter().map(|row| format!("{row},{}\n", 2000 + file / 20)));
    }
    let (parts, whole) = (Data::open(folder.path(), &Default::default()).unwrap(), data(&whole));
    assert!(parts.profile().sampled < parts.profile().rows);
    for question in ["total sales by year", "median sales by shop since 2005", "total sales in Zanzibar"] {
        assert_eq!(values(&best(&parts, question)), values(&best(&whole, question)), "{question}");
    }
    let rows = |data: &Data, filter: &str| {
        let request = Request { steps: vec![(Step::Filter, filter.into())], top: 1, .."total sales by shop".into() };
        data.chart(&request).map(|charts| values(&charts.charts[0])).ok()
    };
    // A file that a filter rules out is not missed.
    std::fs::remove_dir_all(folder.path().join("year=2003")).unwrap();
    for filter in
        ["year = 2005", "year != 2003 and sales > 9", "year < 2002 or year > 2009 and shop = Rome", "year = 1"]
    {
        assert_eq!(rows(&parts, filter).unwrap(), rows(&whole, filter).unwrap(), "{filter}");
    }
    assert_eq!(rows(&parts, "year = 2005 or sales > 9"), None);
}

//! The types of columns.

use chartsight_table::{Kind, ReadOptions, Storage};

use crate::{dump, read, read_with};

#[test]
fn are_inferred_from_names_and_cells() {
    for (name, cells, kind) in [
        ("Year", "1999 2000 2004", Kind::Temporal),
        ("model_year", "70 71 82", Kind::Temporal),
        ("years", "3 12 7", Kind::Quantitative),
        ("price", "1999.5 2000 2004", Kind::Quantitative),
        ("customerID", "17 5 9", Kind::Nominal),
        ("postcode", "90210 10001 60614", Kind::Nominal),
        ("place", "02139 10001 60614", Kind::Nominal),
        ("seat", "12A 14B 3C", Kind::Nominal),
        ("shift", "08:00 9:30 22:15", Kind::Ordinal),
        ("month", "Mar Jan Feb", Kind::Ordinal),
        ("created_at", "1700000000 1700086400 1710000000", Kind::Temporal),
        ("date", "20240315 20240401 20231231", Kind::Temporal),
        ("share", "5% 7.5% 12%", Kind::Quantitative),
    ] {
        let table = read(format!("{name}\n{}\n", cells.replace(' ', "\n")));
        assert_eq!(table.profile().columns[0].kind, kind, "{name}");
    }
}

#[test]
fn ordinal_values_keep_their_own_order() {
    for (cells, order) in [
        ("Fri,Mon,Wed", "Mon,Wed,Fri"),
        ("high,low,medium", "low,medium,high"),
        ("65+,under 18,18-64", "under 18,18-64,65+"),
    ] {
        let table = read(format!("level\n{}\n", cells.replace(',', "\n")));
        assert_eq!(
            table.profile().columns[0].order.iter().map(ToString::to_string).collect::<Vec<_>>().join(","),
            order
        );
    }
}

#[test]
fn na_is_a_value_among_country_codes() {
    assert_eq!(dump(&read("country,sex\nNA,NA\nZA,F\nKE,M\n"))[1], "NA|");
}

#[test]
fn can_be_overruled() {
    let typed = |column: &str, kind| {
        read_with(
            "store id,name\n1,a\n2,b\n",
            &ReadOptions { types: vec![(column.into(), kind)], ..Default::default() },
        )
    };
    let column = typed("Store_ID", Kind::Quantitative).unwrap().profile().columns[0].clone();
    assert_eq!((column.kind, column.storage, column.identifier), (Kind::Quantitative, Storage::Number, false));
    assert!(typed("name", Kind::Quantitative).err().unwrap().to_string().contains("holds text"));
    assert!(typed("nmae", Kind::Nominal).err().unwrap().to_string().contains("did you mean \"name\""));
}

#[test]
fn a_long_column_is_typed_by_all_its_cells() {
    let storage = |words: usize, types| {
        let cell = |at: usize| if at < words { format!("w{at}\n") } else { format!("{at}.5\n") };
        let options = ReadOptions { types, header_row: Some(1), ..Default::default() };
        let table = read_with(format!("size\n{}", String::from_iter((0..40_000).map(cell))), &options).unwrap();
        table.profile().columns[0].storage
    };
    assert_eq!(
        [4000, 4001, 40_000].map(|words| storage(words, vec![])),
        [Storage::Number, Storage::Text, Storage::Text]
    );
    assert_eq!(storage(30_000, vec![("size".into(), Kind::Quantitative)]), Storage::Number);
}

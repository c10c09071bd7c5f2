//! Every format gives the same table.

use std::io::Write;
use std::sync::Arc;

use arrow::array::{ArrayRef, Date32Array, Float32Array, RecordBatch, StringArray, TimestampSecondArray};
use chartsight_table::ReadOptions;
use rust_xlsxwriter::{ExcelDateTime, Format, Workbook};

use crate::{dump, failure, read, read_with};

const EXPECTED: [&str; 4] = ["shop|day|sales", "North|2024-03-15|1.234", "South|2024-04-02|", "East|2024-04-03|0.1"];

pub fn parquet(columns: Vec<(&str, ArrayRef)>) -> Vec<u8> {
    let batch = RecordBatch::try_from_iter(columns).unwrap();
    let properties =
        parquet::file::properties::WriterProperties::builder().set_max_row_group_row_count(Some(100_000)).build();
    let mut writer = parquet::arrow::ArrowWriter::try_new(Vec::new(), batch.schema(), Some(properties)).unwrap();
    writer.write(&batch).unwrap();
    writer.into_inner().unwrap()
}

#[test]
fn gzip() {
    let mut packed = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    packed.write_all(EXPECTED.join("\n").replace('|', "\t").as_bytes()).unwrap();
    assert_eq!(dump(&read(packed.finish().unwrap())), EXPECTED);
}

#[test]
fn json_in_its_usual_shapes() {
    let records = [
        r#"{"shop":"North","day":"2024-03-15","sales":1.234}"#,
        r#"{"day":"2024-04-02","shop":"South","sales":NaN}"#,
        r#"{"shop":"East","day":"2024-04-03","sales":0.1}"#,
    ];
    for text in [
        records.join("\n"),
        format!("[{}]", records.join(",")),
        format!(r#"{{"version":2,"data":[{}]}}"#, records.join(",")),
        r#"{"shop":["North","South","East"],"day":["2024-03-15","2024-04-02","2024-04-03"],"sales":[1.234,null,0.1]}"#
            .into(),
        r#"[["shop","day","sales"],["North","2024-03-15",1.234],["South","2024-04-02"],["East","2024-04-03",0.1]]"#
            .into(),
    ] {
        assert_eq!(dump(&read(&text)), EXPECTED, "{text}");
    }
    assert_eq!(dump(&read(r#"[{"a":{"b":1}},{"c":"x"}]"#)), ["a.b|c", "1|", "|x"]);
    let headless = read_with(r#"[["a","b"],["b","c"]]"#, &ReadOptions { header_row: Some(0), ..Default::default() });
    assert_eq!(dump(&headless.unwrap()), ["Column 1|Column 2", "a|b", "b|c"]);
    assert!(failure("[{\"a\":1},\n{\"a\":}]").contains("line 2"));
    assert!(failure("[".repeat(100_000)).contains("not valid JSON"));
}

#[test]
fn workbooks_pass_over_a_cover_sheet() {
    let mut book = Workbook::new();
    book.add_worksheet().set_name("About").unwrap().write_column(0, 0, ["Remarks", "None"]).unwrap();
    let sheet = book.add_worksheet().set_name("Sales").unwrap();
    sheet.write(1, 1, "Spring sales").unwrap().write_row(3, 1, ["shop", "day", "sales"]).unwrap();
    for (row, line) in (4..).zip(&EXPECTED[1..]) {
        let cells: Vec<&str> = line.split('|').collect();
        sheet.write(row, 1, cells[0]).unwrap().write(row, 3, cells[2].parse::<f64>().ok()).unwrap();
        sheet
            .write_with_format(
                row,
                2,
                ExcelDateTime::parse_from_str(cells[1]).unwrap(),
                &Format::new().set_num_format("dd/mm/yy"),
            )
            .unwrap();
    }
    let bytes = book.save_to_buffer().unwrap();
    assert_eq!(dump(&read(&bytes)), EXPECTED);
    let named = |name: &str| read_with(&bytes, &ReadOptions { sheet: Some(name.into()), ..Default::default() });
    assert_eq!(dump(&named("about").unwrap()), ["Remarks", "None"]);
    assert!(named("Costs").err().unwrap().to_string().contains("About, Sales"));
}

#[test]
fn older_and_open_workbooks() {
    assert_eq!(dump(&read(include_bytes!("fixtures/sales.xls"))), EXPECTED);
    assert_eq!(dump(&read(include_bytes!("fixtures/sales.ods"))), EXPECTED);
}

#[test]
fn parquet_types() {
    let bytes = parquet(vec![
        ("shop", Arc::new(StringArray::from(vec!["North", "South", "East"]))),
        ("day", Arc::new(Date32Array::from(vec![19_797, 19_815, 19_816]))),
        ("sales", Arc::new(Float32Array::from(vec![1.234, f32::NAN, 0.1]))),
    ]);
    assert_eq!(dump(&read(&bytes)), EXPECTED);
    assert!(failure(&bytes[..bytes.len() - 9]).contains("not a Parquet file"));
    let zoned =
        parquet(vec![("at", Arc::new(TimestampSecondArray::from(vec![1_710_543_600]).with_timezone("Asia/Tokyo")))]);
    assert_eq!(dump(&read(zoned))[1], "2024-03-16T08:00:00");
}

#[test]
fn a_stored_number_is_the_same_whatever_the_decimal_mark_of_the_text_beside_it() {
    let mut random = fastrand::Rng::with_seed(4);
    let numbers = Vec::from_iter((0..40).map(|at| f64::from(random.i32(-999..999)) / 10f64.powi(at % 5)));
    for numbers in numbers.chunks(1).chain([&[1.5, 2.5][..], &numbers]) {
        let mut book = Workbook::new();
        let sheet = book.add_worksheet().write_row(0, 0, ["sales", "rate"]).unwrap();
        sheet.write_column(1, 0, numbers.to_vec()).unwrap().write_column(1, 1, numbers.iter().map(|_| "1,25")).unwrap();
        let json = String::from_iter(numbers.iter().map(|own| format!(r#"{{"sales":{own},"rate":"1,25"}}"#)));
        for bytes in [book.save_to_buffer().unwrap(), json.into()] {
            assert_eq!(dump(&read(bytes))[1..], Vec::from_iter(numbers.iter().map(|own| format!("{own}|1.25"))));
        }
    }
}

//! Tables too large to hold, whose last row the sample may or may not see.

use std::sync::Arc;

use arrow::array::{Float64Array, StringArray};
use chartsight_table::{Lookup, Reach};

use crate::{failure, lines, read, sum_by};

const ROWS: usize = 330_000;

/// About 10 MB. `odd` is put in a place that no sample covers, and `last` at the end.
fn large(odd: &str, last: &str) -> String {
    let row = |n: usize| format!("{},03/04/2024,\"a,\nb {n}\",{}\n", ["North", "South"][n % 2], n % 2 + 1);
    let rows = |range: std::ops::Range<usize>| range.map(row).collect::<String>();
    format!("shop,day,remark,sales\n{}{odd}{}{last}", rows(0..7000), rows(7000..ROWS))
}

#[test]
fn an_odd_cell_is_reported_wherever_it_is() {
    let table = read(large("north,03/04/2024,x,\"1,000\"\n", "South,03/04/2024,x,twelve\n"));
    assert!(table.profile().sampled < ROWS / 2);
    assert_eq!(lines(&table, &sum_by("shop", "sales")), ["North|166000", "South|330000"]);
    let warnings = table.run(&sum_by("shop", "sales")).unwrap().warnings.concat();
    assert!(warnings.contains("\"twelve\"") && warnings.contains("\"north\""), "{warnings}");
}

#[test]
fn a_total_in_the_last_row_is_left_out() {
    assert_eq!(lines(&read(large("", "Total,,,495000\n")), &sum_by("shop", "sales")), ["North|165000", "South|330000"]);
}

#[test]
fn one_date_anywhere_settles_the_order() {
    assert_eq!(
        lines(&read(large("North,25/04/2024,x,1\n", "")), &sum_by("day", "sales")),
        ["2024-04-03|495000", "2024-04-25|1"]
    );
}

#[test]
fn a_fault_anywhere_names_its_line() {
    assert!(failure(large("North,25/04/2024,x,1,2\n", "")).contains("line 14002 has 5 cells"));
}

#[test]
fn a_value_outside_the_sample_is_found() {
    let table = read(large("Far West,03/04/2024,x,1\n", ""));
    assert_eq!(table.search(&["west"], Reach::Sample).unwrap(), []);
    assert_eq!(table.search(&["west"], Reach::Rest).unwrap()[0].value, "Far West");
}

#[test]
fn sums_do_not_depend_on_threads_or_on_being_held() {
    let mut random = fastrand::Rng::with_seed(3);
    let numbers: Vec<f64> = (0..700_000).map(|_| random.f64() * 1e6).collect();
    let shops = StringArray::from_iter_values((0..numbers.len()).map(|n| ["A", "B", "C"][n % 3]));
    let table = read(crate::formats::parquet(vec![
        ("shop", Arc::new(shops)),
        ("sales", Arc::new(Float64Array::from(numbers.clone()))),
    ]));
    let query = sum_by("shop", "sales");
    let on = |threads| {
        rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| lines(&table, &query))
    };
    assert_eq!(on(1), on(5));
    assert_eq!(on(1), lines(&table.holding(["shop", "sales"]).unwrap(), &query));
    let first: f64 = on(1)[0][2..].parse().unwrap();
    assert!((first / numbers.iter().step_by(3).sum::<f64>() - 1.0).abs() < 1e-12);
}

#[test]
fn two_thousand_columns() {
    let line = |cell: &dyn Fn(usize) -> String| (0..2000).map(cell).collect::<Vec<_>>().join(",");
    let table = read([line(&|n| format!("c{n}")), line(&|n| n.to_string()), line(&|n| (n * n).to_string())].join("\n"));
    assert_eq!(lines(&table, &sum_by("c0", "c1999")), [format!("0|{}", 1999 * 2000)]);
}

#[test]
fn a_line_just_over_the_limit_is_refused() {
    let text = format!("a,b\nc,2\n{},1\n", "x".repeat(65 << 20));
    let refusal = chartsight_table::Table::read("long", text.as_bytes(), &Default::default()).err().unwrap();
    assert_eq!(refusal.to_string(), "the length of line 3 is over the limit of 64 MiB");
}

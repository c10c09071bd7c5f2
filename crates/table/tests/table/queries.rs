//! Queries, against sums worked out by hand and by plain loops.

use std::collections::BTreeMap;

use chartsight_table::{
    Aggregate, Arithmetic, Bins, Condition, Filter, Formula, Key, Measure, Op, Query, TimeUnit, Value,
};

use crate::{lines, read, sum_by};

#[test]
fn agree_with_plain_loops() {
    let mut random = fastrand::Rng::with_seed(4);
    for _ in 0..40 {
        let rows: Vec<(usize, Option<i32>)> = (0..random.usize(20..200))
            .map(|_| (random.usize(..5), (random.f32() < 0.9).then(|| random.i32(-50..50))))
            .collect();
        let text: String = rows
            .iter()
            .map(|(group, n)| format!("g{group},{}\n", n.map_or(String::new(), |n| n.to_string())))
            .collect();
        let (op, bound) = (Op::ALL[random.usize(1..6)], random.i32(-20..20));
        let filter =
            Filter::from(Condition::new("n", op, f64::from(bound)))
                .or(&Condition::new("a.b \"c\"", Op::Equal, "g0").into());
        let mut groups = BTreeMap::<usize, Vec<f64>>::new();
        for (group, n) in
            rows.into_iter().filter(|(group, n)| *group == 0 || n.is_some_and(|n| op.holds(n.cmp(&bound))))
        {
            groups.entry(group).or_default().extend(n.map(f64::from));
        }
        let aggregates = [
            Aggregate::Count,
            Aggregate::Distinct,
            Aggregate::Sum,
            Aggregate::Mean,
            Aggregate::Median,
            Aggregate::Min,
            Aggregate::Max,
        ];
        let query = Query {
            filter,
            measures: aggregates.map(|aggregate| Measure::Of(aggregate, "n".into())).into(),
            ..sum_by("a.b \"c\"", "n")
        };
        let mut actual = lines(&read(format!("\"a.b \"\"c\"\"\",n\n{text}")), &query);
        actual.sort();
        for ((group, mut numbers), actual) in
            groups.into_iter().zip(actual).filter(|((_, numbers), _)| !numbers.is_empty())
        {
            numbers.sort_by(f64::total_cmp);
            let (count, sum, distinct) =
                (numbers.len(), numbers.iter().sum::<f64>() + 0.0, numbers.chunk_by(|a, b| a == b).count());
            let median = (numbers[(count - 1) / 2] + numbers[count / 2]) / 2.0;
            assert_eq!(
                actual,
                format!(
                    "g{group}|{count}|{distinct}|{sum}|{}|{median}|{}|{}",
                    sum / count as f64,
                    numbers[0],
                    numbers[count - 1]
                )
            );
        }
    }
}

#[test]
fn a_groups_ratio_is_the_ratio_of_sums_over_complete_rows() {
    let table = read("g,gross,budget\na,10,1\na,10,9\na,500,\nb,5,0\n");
    let measures = vec![Measure::Of(Aggregate::Mean, Formula::binary("gross", Arithmetic::Divide, "budget"))];
    assert_eq!(lines(&table, &Query { measures, ..sum_by("g", "gross") }), ["a|2", "b|"]);
}

#[test]
fn times_group_by_period() {
    let table = read("at,n\n2023-12-31 23:30,1\n2024-01-01 00:10,2\n");
    for (unit, expected) in [
        (TimeUnit::YearQuarter, ["2023-10-01|1", "2024-01-01|2"]),
        (TimeUnit::YearWeek, ["2023-12-25|1", "2024-01-01|2"]),
        (TimeUnit::Weekday, ["7|1", "1|2"]),
        (TimeUnit::Hour, ["23|1", "0|2"]),
    ] {
        assert_eq!(lines(&table, &Query { keys: vec![Key::Time("at".into(), unit)], ..sum_by("at", "n") }), expected);
    }
}

#[test]
fn bins_hold_their_lower_edge_and_the_last_its_upper() {
    let keys = vec![Key::Bin("x".into(), Bins { start: 0.0, step: 0.1, count: 5, log: false })];
    assert_eq!(
        lines(&read("x,n\n0.3,1\n0.29,2\n0.5,4\nNA,8\n"), &Query { keys, ..sum_by("x", "n") }),
        ["3|1", "2|2", "4|4", "|8"]
    );
}

#[test]
fn conditions_follow_the_columns_own_order_and_patterns() {
    let table = read("level,n\nLow,1\nMedium,2\nHigh,4\n,8\n");
    let total = |filter: Filter| lines(&table, &Query { filter, keys: Vec::new(), ..sum_by("level", "n") }).concat();
    assert_eq!(total(Condition::new("level", Op::AtLeast, "Medium").into()), "6");
    assert_eq!(total(Filter::from(Condition::new("level", Op::Like, "%I%")).opposite()), "1");
    assert_eq!(total(Condition::new("level", Op::Equal, Value::Null).into()), "8");
}

#[test]
fn wide_tables_unpivot() {
    let table = read("country,sales_2020,sales_2021,area\nA,1,2,9\nB,4,,9\n");
    let unpivot = table.profile().periods();
    assert_eq!(lines(&table, &Query { unpivot, ..sum_by("Year", "sales") }), ["2020|5", "2021|2"]);
    for (header, keys) in [
        ("1/2/20,1/22/20", "2020-01-02 2020-01-22"),
        ("1/2/20,22/2/20", "2020-02-01 2020-02-22"),
        ("1/2/20,1/3/20", "1/2/20 1/3/20"),
    ] {
        let unpivot = read(format!("place,{header}\nA,1,2\nB,3,4\n")).profile().periods().unwrap();
        assert_eq!(unpivot.columns.iter().map(|(_, key)| key.to_string()).collect::<Vec<_>>().join(" "), keys);
    }
}

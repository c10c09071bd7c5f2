//! Which rows are plotted, and what the reader is told about the rest.

use chartsight::{Request, Step};

use crate::{best, data, exactly, given, values};

fn categories(count: usize) -> chartsight::Data {
    data(&format!("name,sales\n{}", (1..=count).map(|n| format!("item {n},{n}\n")).collect::<String>()))
}

#[test]
fn of_many_categories_the_largest_are_shown_with_a_note() {
    for (count, written) in [(5000, "5,000"), (30_000, "30,000")] {
        let figure = exactly(&categories(count), "bar", "x=name, y=sum(sales)");
        assert_eq!((values(&figure).len(), &values(&figure)[0]), (40, &format!("item {count}={count}")));
        assert_eq!(figure.plot.notes(), [format!("Showing the 40 largest of {written} values of name.")]);
    }
    assert_eq!(values(&exactly(&categories(50), "bar", "x=name, y=sales")).len(), 50);
}

#[test]
fn a_pie_stays_a_whole() {
    let figure = exactly(&categories(30), "arc", "x=name, y=sum(sales)");
    assert_eq!(values(&figure)[9], "21 others=231");
    assert!((figure.plot.rows().iter().map(|datum| datum.share.unwrap()).sum::<f64>() - 1.0).abs() < 1e-12);
}

#[test]
fn a_pie_of_all_that_were_asked_for_has_no_rest() {
    let request = given(&[(Step::Mark, "arc"), (Step::Encoding, "x=name, y=sum(sales)"), (Step::Sort, "top 12")]);
    let plot = categories(12).chart(&request).unwrap().charts.remove(0).plot;
    assert_eq!(plot.channels().x.domain.as_ref().unwrap().len(), 12);
}

#[test]
fn a_heat_map_of_shares_shows_percentages() {
    let figure = exactly(&data("a,b,n\nx,p,1\nx,q,3\ny,p,2\ny,p,2\n"), "rect", "x=a, y=b, color=share(n)");
    let shares = Vec::from_iter(figure.plot.rows().iter().map(|datum| datum.color.number().unwrap()));
    assert_eq!(shares, [12.5, 37.5, 50.0]);
    assert!(figure.plot.description().contains("x, p: 12.5%"));
    assert!(figure.read(&Default::default()).unwrap().problems.is_empty());
}

#[test]
fn shares_of_a_top_n_are_of_the_whole() {
    let request = given(&[(Step::Mark, "bar"), (Step::Encoding, "x=name, y=share(sales)"), (Step::Sort, "top 1")]);
    assert_eq!(categories(4).chart(&request).unwrap().charts[0].plot.rows()[0].share, Some(0.4));
}

#[test]
fn months_keep_their_order() {
    assert_eq!(
        values(&exactly(&data("month,n\nMar,9\nJan,1\nFeb,5\n"), "bar", "x=month, y=n")),
        ["Jan=1", "Feb=5", "Mar=9"]
    );
}

#[test]
fn missing_and_unreadable_cells_are_counted() {
    let rows = "A,1\nB,2\n".repeat(5);
    let charts = data(&format!("shop,sales\n{rows},3\nA,\nB,lots\n")).chart(&"total sales by shop".into()).unwrap();
    assert_eq!(charts.charts[0].plot.notes(), ["Not shown: 3 rows with no shop or sales."]);
    assert!(charts.warnings[0].contains("\"lots\""));
}

#[test]
fn an_incomplete_last_period_is_noted() {
    let days = |last: usize| {
        (1..=31)
            .map(|day| (1, day))
            .chain((1..=last).map(|day| (2, day)))
            .map(|(month, day)| format!("2023-{month:02}-{day:02},1\n"))
            .collect::<String>()
    };
    let notes = |last| best(&data(&format!("day,sales\n{}", days(last))), "total sales by month").plot.notes().to_vec();
    assert_eq!(notes(10), ["The last month is incomplete: the data end on 10 Feb 2023."]);
    assert!(notes(28).is_empty());
}

#[test]
fn a_gap_in_time_is_dashed() {
    let scene = exactly(&data("year,n\n2001,1\n2002,2\n2003,1\n2007,4\n2008,3\n"), "line", "x=year, y=n").plot.scene();
    assert_eq!(scene.shapes.iter().filter(|shape| shape.stroke.is_some_and(|stroke| stroke.dashed)).count(), 1);
}

#[test]
fn a_log_scale_says_what_it_cannot_show() {
    let figure = exactly(&data("a,b\n1.5,0\n2.5,10\n3.5,-1\n4.5,1000\n"), "point", "x=a, y=b, log=y");
    assert_eq!(
        (figure.plot.rows().len(), figure.plot.notes()[0].as_str()),
        (2, "Not shown: 2 values at or below zero, which a log scale cannot show.")
    );
}

#[test]
fn very_many_points_are_all_counted_and_no_spike_is_lost() {
    let mut random = fastrand::Rng::with_seed(9);
    let rows: String = (0..60_000)
        .map(|n| format!("{},{}\n", f64::from(n) / 7.0, if n == 31_234 { 50.0 } else { random.f64() }))
        .collect();
    let table = data(&format!("a,b\n{rows}"));
    for mark in ["point", "line"] {
        let figure = exactly(&table, mark, "x=a, y=b");
        let rows = figure.plot.rows();
        assert!(rows.len() < 10_000 && figure.plot.notes()[0].starts_with("60,000 rows"));
        assert_eq!(rows.iter().map(|datum| datum.count).sum::<usize>(), 60_000);
        assert!(rows.iter().any(|datum| datum.range.map_or(datum.y.number().unwrap(), |range| range[1]) > 49.0));
    }
}

#[test]
fn bins_and_boxes_are_exact() {
    let table = data(&format!("x\n{}", (0..=20).map(|n| format!("{}\n", f64::from(n) / 2.0)).collect::<String>()));
    assert_eq!(values(&exactly(&table, "bar", "x=bin(x, 5), y=count()")), ["0=10", "5=11"]);
    let boxes = exactly(&table, "boxplot", "x=none, y=x");
    assert_eq!((boxes.plot.rows()[0].range, boxes.plot.rows()[0].quartiles), (Some([0.0, 10.0]), Some([2.5, 7.5])));
}

#[test]
fn groups_can_be_tested() {
    let table = data(&format!("shop,n\n{}B,1\n", "A,1\n".repeat(4)));
    let figure = table
        .chart(&Request { steps: vec![(Step::Filter, "having > 2".into())], ..crate::request("count by shop") })
        .unwrap()
        .charts
        .remove(0);
    assert_eq!(
        (values(&figure), figure.plot.title()),
        (vec!["A=4".into()], "Number of records by shop, where number of records is over 2")
    );
}

#[test]
fn layers_share_their_scales() {
    let table = data("shop,n\nA,1\nA,9\nB,4\nB,4\n");
    let mut answers = table.propose(&given(&[(Step::Mark, "bar"), (Step::Encoding, "x=shop, y=mean(n)")])).unwrap();
    let peaks = exactly(&table, "point", "x=shop, y=max(n)").plot.chart().layers.clone();
    answers.proposals[0].chart.layers.extend(peaks);
    let scene = table.plot(answers, &Default::default()).unwrap().charts[0].plot.scene();
    let top = |datum| {
        scene
            .shapes
            .iter()
            .find(|shape| shape.role == scene::Role::Mark && shape.datum == Some(datum))
            .unwrap()
            .bounds()
    };
    assert!((top(1).top - top(3).center()[1]).abs() < 1e-6 && top(2).bottom < top(0).top);
}

#[test]
fn minus_zero_is_zero() {
    let table = crate::data("shop,change\nA,-0.0\nA,0\nA,1.5\nB,-1.5\n");
    let request = crate::given(&[
        (chartsight::Step::Filter, "change >= 0"),
        (chartsight::Step::Mark, "bar"),
        (chartsight::Step::Encoding, "x=change, y=count()"),
    ]);
    assert_eq!(crate::values(&table.chart(&request).unwrap().charts[0]), ["0=2", "1.5=1"]);
}

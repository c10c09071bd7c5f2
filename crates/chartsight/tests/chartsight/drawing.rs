//! Whatever the data, a picture has no clipped or colliding text, and its bars are true to their values.

use chartsight::{Step, Style};
use scene::{Geometry, Rect, Role, Scene};

use crate::{data, exactly, given};

pub fn check(scene: &Scene, case: &str) {
    let page = Rect::between([0.0, 0.0], [scene.width, scene.height]);
    let mut texts: Vec<(&str, Rect)> = Vec::new();
    for shape in &scene.shapes {
        let bounds = shape.bounds();
        assert!(page.contains(&bounds), "{case}: {shape:?} leaves the page {page:?}");
        if let Geometry::Text(text) = &shape.geometry {
            let hit = texts.iter().find(|(_, other)| other.overlaps(&bounds.grown(-0.3)));
            assert!(hit.is_none(), "{case}: {:?} at {bounds:?} collides with {hit:?}", text.content);
            texts.push((&text.content, bounds));
        }
    }
}

fn made_up(random: &mut fastrand::Rng) -> String {
    let names = |random: &mut fastrand::Rng, counts: &[usize]| {
        let stem = random.choice(["A", "Group ", "A rather long name for a category, number ", "東京都 "]).unwrap();
        (0..counts[random.usize(..counts.len())]).map(|n| format!("\"{stem}{n}x\"")).collect::<Vec<_>>()
    };
    let (first, second) = (names(random, &[1, 2, 5, 13, 40, 200]), names(random, &[1, 2, 4, 9, 25]));
    let (scale, shift) = (
        random.choice([0.0, 1e-7, 0.01, 1.0, 900.0, 1e7, 1e18]).unwrap(),
        random.choice([0.0, 0.5, 1.0, -1000.0]).unwrap(),
    );
    let span = random.choice([60, 86_400, 3_000_000, 90_000_000, 3_000_000_000i64]).unwrap();
    let rows = random.choice([2, 30, 400]).unwrap();
    let row = |_| {
        let time = table::Value::Time((1_500_000_000 + random.i64(0..span)) * 1000);
        format!(
            "{},{},{time},{:e},{:e}\n",
            first[random.usize(..first.len())],
            second[random.usize(..second.len())],
            (random.f64() - shift) * scale,
            random.f64() * 50.0
        )
    };
    format!("c,d,t,m,n\n{}", (0..rows).map(row).collect::<String>())
}

#[test]
fn text_never_leaves_the_page_or_collides() {
    let charts = [
        ("bar", "x=c, y=sum(m)"),
        ("vertical bar", "x=c, y=mean(m), color=d"),
        ("horizontal stacked bar", "x=c, y=sum(m), color=d"),
        ("100% bar", "x=c, y=count(), color=d"),
        ("bar", "x=d, y=mean(m), y=mean(n)"),
        ("bar", "x=bin(m), y=count(), facet=d"),
        ("bar", "x=yearmonth(t), y=sum(m)"),
        ("bar", "x=c, y=sum(n), log=y"),
        ("line", "x=t, y=m, color=d"),
        ("line", "x=year(t), y=mean(m), color=d"),
        ("line", "x=c, y=mean(m), facet=d"),
        ("area", "x=month(t), y=sum(m), color=d"),
        ("point", "x=m, y=n, color=c, size=n"),
        ("point", "x=n, y=m, color=t, log=x, log=y"),
        ("point", "x=c, y=m"),
        ("arc", "x=c, y=sum(n)"),
        ("arc", "x=c, y=count(), facet=d"),
        ("rect", "x=c, y=d, color=mean(m)"),
        ("rect", "x=bin(m), y=bin(n), color=count()"),
        ("boxplot", "x=c, y=m"),
    ];
    let mut random = fastrand::Rng::with_seed(10);
    for round in 0..60 {
        let table = data(&made_up(&mut random));
        for (mark, encoding) in charts {
            let style = Style {
                width: random.choice([None, None, Some(320), Some(1400)]).unwrap(),
                height: random.choice([None, None, Some(240), Some(800)]).unwrap(),
                ..Style::default()
            };
            let answers =
                table.propose(&given(&[(Step::Mark, mark), (Step::Encoding, encoding), (Step::Sort, "none")])).unwrap();
            let plot = table.plot(answers, &style).unwrap().charts.remove(0).plot;
            check(&plot.scene(), &format!("round {round}, {mark} {encoding}, {:?} by {:?}", style.width, style.height));
            assert!(
                plot.preview().len() <= 13
                    && plot.to_vega_lite().unwrap()["data"]["values"].as_array().unwrap().len() == plot.rows().len()
            );
        }
    }
}

#[test]
fn bars_start_at_zero_and_their_lengths_are_in_proportion() {
    let figure = exactly(&data("c,m\na,1000\nb,1010\nc,-505\n"), "bar", "x=c, y=m");
    let bars: Vec<Rect> = figure
        .plot
        .scene()
        .shapes
        .iter()
        .filter(|shape| shape.role == Role::Mark)
        .map(|shape| shape.bounds())
        .collect();
    assert!(
        (bars[0].height() / bars[1].height() - 1.01).abs() < 1e-9
            && (bars[0].height() / bars[2].height() - 2.0).abs() < 1e-9
    );
    assert_eq!((bars[0].bottom, bars[1].bottom), (bars[2].top, bars[2].top));
}

#[test]
fn all_of_forty_categories_are_named() {
    let rows: String = (0..40).map(|n| format!("Category number {n},{n}\n")).collect();
    let scene = exactly(&data(&format!("c,m\n{rows}")), "bar", "x=c, y=m").plot.scene();
    let is_name = |shape: &&scene::Shape| matches!(&shape.geometry, Geometry::Text(text) if text.content.starts_with("Category number") && !text.upright);
    assert_eq!(scene.shapes.iter().filter(is_name).count(), 40);
}

#[test]
fn bubbles_shrink_as_they_crowd() {
    let widest = |count: usize| {
        let rows: String = (0..count).map(|n| format!("{n}.5,{}.5,{}.5\n", n * 7 % 101, 50 + n % 50)).collect();
        let figure = crate::exactly(&crate::data(&format!("a,b,c\n{rows}")), "point", "x=a, y=b, size=c");
        let scene = figure.plot.scene();
        let radii = scene.shapes.iter().filter(|shape| shape.role == Role::Mark).map(|shape| match shape.geometry {
            Geometry::Circle(_, radius) => radius,
            _ => 0.0,
        });
        radii.fold(0.0, f64::max)
    };
    assert_eq!(widest(20), 20.0);
    assert!((6.0..8.0).contains(&widest(400)));
    assert_eq!(widest(3000), 5.0);
}

//! What readers take away, and how best to show a message.

use chartsight::{Arrangement, Figure, Format, Question, Reading, Verdict};

use crate::gallery::gallery;
use crate::{data, exactly};

type Row = ([String; 2], f64);

fn bars(rows: &[Row]) -> Figure {
    let lines: String = rows.iter().map(|([store, brand], value)| format!("{store},{brand},{value}\n")).collect();
    exactly(&data(&format!("store,brand,revenue\n{lines}")), "bar", "x=store, y=sum(revenue), color=brand")
}

fn two_by_three() -> Figure {
    let values = [
        ("North", "A", 88),
        ("South", "A", 182),
        ("West", "A", 108),
        ("North", "B", 159),
        ("South", "B", 191),
        ("West", "B", 132),
    ];
    bars(&values.map(|(store, brand, value)| ([store.into(), brand.into()], f64::from(value))))
}

fn read(figure: &Figure, want: Option<&str>) -> Reading {
    figure.read(&Question { top: 100, want: want.map(str::to_owned), ..Question::default() }).unwrap()
}

/// Decides a written takeaway from its words and the rows alone, with none of the product's code.
struct Oracle<'a>(&'a [Row]);

impl Oracle<'_> {
    fn names<'t>(&self, text: &'t str) -> Vec<&'t str> {
        text.split([' ', ','])
            .filter(|word| self.0.iter().any(|(names, _)| names.contains(&word.to_string())))
            .collect()
    }

    fn total(&self, names: &[&str]) -> Option<f64> {
        self.0
            .iter()
            .filter(|(own, _)| names.iter().all(|name| own.contains(&name.to_string())))
            .map(|(_, value)| *value)
            .reduce(|a, b| a + b)
    }

    /// All the names of the same kind as one.
    fn kin(&self, name: &str) -> std::collections::BTreeSet<&str> {
        self.0.iter().map(|(names, _)| &*names[usize::from(name.starts_with("Brand"))]).collect()
    }

    fn ranks(&self, subject: &str, rest: &str) -> bool {
        let (setting, next) = rest.split_once("followed by").unwrap_or((rest, ""));
        let (leaders, sign) = (self.names(subject), if rest.contains("lowest") { -1.0 } else { 1.0 });
        let value = |name: &str| self.total(&[self.names(setting), vec![name]].concat()).map(|value| value * sign);
        let mut rivals = self.kin(leaders[0]);
        [leaders].into_iter().chain(self.names(next).into_iter().map(|name| vec![name])).all(|step| {
            rivals.retain(|rival| !step.contains(rival));
            step.iter().all(|name| value(name).is_some() && rivals.iter().all(|rival| value(rival) < value(name)))
        })
    }

    fn holds(&self, clause: &str) -> bool {
        if let Some((subject, rest)) = clause.split_once(" the ").filter(|(_, rest)| !rest.starts_with("same")) {
            return self.ranks(subject, rest);
        }
        let (one, rest) = clause.split_once(" than ").or(clause.split_once(" and ")).unwrap();
        let (other, settings) = match (rest.split_once("for every "), rest.split_once("for both ")) {
            (Some((other, _)), _) => (other, self.kin("Store").into_iter().map(|store| vec![store]).collect()),
            (_, Some((other, both))) => (other, self.names(both).into_iter().map(|name| vec![name]).collect()),
            _ => (rest, vec![vec![]]),
        };
        let (one, other) = (self.names(one), self.names(other));
        settings.iter().all(|setting| {
            // A side keeps its own names, and takes those of a kind that it lacks from the setting or the other side.
            let side = |own: &[&str], more: &[&str]| {
                let lacks = |name: &&&str| own.iter().all(|own| own[..5] != name[..5]);
                self.total(&Vec::from_iter(own.iter().chain(setting.iter().chain(more).filter(lacks)).copied()))
            };
            let (a, b) = (side(&one, &other).unwrap(), side(&other, &[]).unwrap());
            if clause.contains("the same") { a == b } else { a > b }
        })
    }
}

#[test]
fn every_takeaway_is_true_and_reads_back_as_true() {
    let (mut random, mut seen) = (fastrand::Rng::with_seed(4), std::collections::BTreeSet::new());
    for _ in 0..40 {
        let (stores, brands, most, least) =
            (random.usize(2..10), random.usize(2..6), [4, 900][random.usize(..2)], -random.i32(0..2) * 3);
        let mut rows: Vec<Row> = (0..stores * brands)
            .map(|at| {
                ([format!("Store{}", at / brands), format!("Brand{}", at % brands)], f64::from(random.i32(least..most)))
            })
            .collect();
        rows.truncate(rows.len() - random.usize(..2));
        let figure = bars(&rows).laid_out(Arrangement::ALL[random.usize(..4)].1).unwrap();
        let reading = read(&figure, None);
        assert!((reading.takeaways.iter().map(|one| one.share).sum::<f64>() - 1.0).abs() < 1e-9);
        assert!(reading.takeaways.is_sorted_by(|a, b| a.share >= b.share));
        for one in reading.takeaways {
            let (text, figures) =
                one.text.trim_end_matches(['.', ')']).split_once(" (").unwrap_or((one.text.trim_end_matches('.'), ""));
            assert!(text.split(", while ").all(|clause| Oracle(&rows).holds(clause)), "{text} in {rows:?}");
            if let Some((first, _)) = figures.split_once(" against ").filter(|_| one.kind == "C1") {
                let names = Oracle(&rows).names(text);
                assert_eq!(
                    Oracle(&rows).total(&[names[0], names[2]]),
                    first.replace('−', "-").parse().ok(),
                    "{}",
                    one.text
                );
            }
            let check = figure.check(&one.text, None).unwrap();
            assert_eq!(check.verdict, Verdict::True, "{}: {}", one.text, check.evidence);
            seen.insert(one.kind);
        }
    }
    assert!(seen.len() >= 11, "{seen:?}");
}

#[test]
fn every_kind_of_chart_has_takeaways_that_check_out_and_says_what_they_rest_on() {
    for (name, figure) in gallery() {
        let reading = read(&figure, None);
        assert!(!reading.takeaways.is_empty(), "{name}");
        assert_eq!(reading.basis.contains("no human data"), reading.takeaways[0].kind == "other", "{name}");
        for one in reading.takeaways {
            assert_eq!(figure.check(&one.text, None).unwrap().verdict, Verdict::True, "{name}: {}", one.text);
        }
    }
}

#[test]
fn the_layout_decides_what_is_compared() {
    let share = |layout: Arrangement, kinds: &[&str]| -> f64 {
        let types = read(&two_by_three().laid_out(layout).unwrap(), None).types;
        types.iter().filter(|(kind, _)| kinds.contains(kind)).map(|(_, share)| share).sum()
    };
    let (across, within) = (["C1", "C2", "C3", "C4"], ["C9", "C10", "C11", "C12"]);
    assert!(share(Arrangement::Overlaid, &across) > 0.6 && share(Arrangement::Adjacent, &across) < 0.5);
    assert!(share(Arrangement::Adjacent, &within) > share(Arrangement::Stacked, &within) + 0.1);
}

#[test]
fn a_message_gets_the_layout_that_shows_it() {
    let across = read(&two_by_three(), Some("B beats A in every store."));
    assert_eq!((across.advice[0].layout, across.advice[0].kind), (Some("overlaid"), "C3"));
    assert_eq!(across.advice.iter().filter(|advice| advice.is_current).count(), 1);
    let best = across.ways[0].plot.clone();
    assert_eq!(best.title(), "B beats A in every store");
    assert!(best.rows().iter().all(|datum| datum.opacity.is_none() == (datum.color.to_string() == "B")));

    let within = read(&two_by_three(), Some("South is A's best store."));
    let by_store = within.advice.iter().find(|advice| advice.elements == "store").unwrap();
    assert!(by_store.kind == "C12" && matches!(by_store.layout, Some("adjacent" | "vertical")), "{:?}", within.advice);

    let wrong = read(&two_by_three(), Some("A beats B in every store."));
    assert!(wrong.want.unwrap().verdict == Verdict::False && wrong.ways.is_empty() && wrong.advice.is_empty());
}

#[test]
fn means_are_never_stacked() {
    let figure = exactly(&data("a,b,v\nx,p,1\nx,p,2\nx,q,3\ny,p,4\ny,q,5\n"), "bar", "x=a, y=mean(v), color=b");
    assert!(figure.clone().laid_out(Arrangement::Stacked).is_err());
    assert!(
        read(&figure, Some("q is higher than p for y")).advice.iter().all(|advice| advice.layout != Some("stacked"))
    );
}

#[test]
fn ratios_are_neither_added_up_nor_stacked() {
    let table = data("a,b,profit,sales\nx,p,50,100\nx,q,2,10\ny,p,20,1000\ny,q,9,10\nz,p,5,100\nz,q,5,100\n");
    let figure = exactly(&table, "bar", "x=a, y=sum(profit / sales), color=b");
    let takeaways = read(&figure, None).takeaways;
    assert!(!takeaways.is_empty() && takeaways.iter().all(|one| !one.text.contains("total")), "{takeaways:?}");
    assert!(figure.laid_out(Arrangement::Stacked).is_err());
}

#[test]
fn a_ranking_is_no_trend() {
    use chartsight::Step::{Encoding, Mark, Sort};
    let request = crate::given(&[(Mark, "line"), (Encoding, "x=day, y=sum(n)"), (Sort, "y desc")]);
    let charts =
        data("day,n\nMonday,2\nTuesday,9\nWednesday,1\nThursday,5\nFriday,7\n").chart(&request).unwrap().charts;
    let texts = Vec::from_iter(read(&charts[0], None).takeaways.into_iter().map(|one| one.text));
    assert_eq!(texts, ["Tuesday has the highest N (9).", "Wednesday has the lowest N (1)."]);
}

#[test]
fn a_chart_carries_its_top_takeaway() {
    let (figure, top) = (two_by_three(), "B has a higher revenue than A for North (159 against 88).");
    assert_eq!(figure.to_json()["takeaway"], top);
    assert!(String::from_utf8(figure.export(Format::Svg).unwrap()).unwrap().contains(&format!(">{top} Bar chart")));
}

#[test]
fn training_learns_what_a_layout_does() {
    let folder = tempfile::tempdir().unwrap();
    let rows = [
        ("adjacent", "10,2,5,5,2,0,0,0,10,2,30,30"),
        ("overlaid", "50,9,30,20,2,0,0,0,2,1,6,6"),
        ("stacked", "50,9,30,9,2,0,0,0,2,1,6,3"),
        ("vertical", "10,2,5,2,2,0,0,0,10,2,30,30"),
    ];
    let lines: String = rows.iter().map(|(layout, counts)| format!("human,{layout},pooled,{counts},0\n")).collect();
    std::fs::write(
        folder.path().join("distributions.csv"),
        format!("reader,layout,chart,C1,C2,C3,C4,C5,C6,C7,C8,C9,C10,C11,C12,other\n{lines}"),
    )
    .unwrap();
    std::fs::write(
        folder.path().join("stimuli.csv"),
        "chart,group,element,value\n1,A,1,8\n1,A,2,18\n1,A,3,10\n1,B,1,15\n1,B,2,6\n1,B,3,14\n",
    )
    .unwrap();
    let trained = chartsight::train_takeaways(folder.path(), &folder.path().join("model")).unwrap();
    let model = chartsight::load_takeaways(folder.path().join("model").to_str()).unwrap();
    assert!(model.weights == trained.weights && model.weights["nearness"] > 1.0, "{model:?}");
    let scores = chartsight::evaluate_takeaways(&model, folder.path()).unwrap();
    let fitted = &scores.against_people["chartsight, as trained"];
    assert!(fitted.values().map(|own| own.tvd).sum::<f64>() / 4.0 < scores.held_out_tvd.min(0.2), "{scores:?}");

    let edited = |name: &str, old: &str, new: &str| {
        let (path, text) = (folder.path().join(name), std::fs::read_to_string(folder.path().join(name)).unwrap());
        std::fs::write(&path, text.replace(old, new)).unwrap();
        let found = chartsight::evaluate_takeaways(&model, folder.path());
        std::fs::write(&path, text).unwrap();
        found.map(|scores| scores.held_out_tvd).map_err(|error| error.to_string())
    };
    assert_eq!(edited("distributions.csv", ",", ";"), Ok(scores.held_out_tvd));
    assert_eq!(edited("distributions.csv", "human,stacked,pooled", "Human,Stacked,Pooled"), Ok(scores.held_out_tvd));
    for (name, old, new, cause) in [
        ("distributions.csv", "stacked", "stack", "is not adjacent"),
        ("distributions.csv", "stacked", "overlaid", "twice"),
        ("distributions.csv", "stacked,pooled", "stacked,all", "has no counts"),
        ("stimuli.csv", "1,B,3,14", "1,B,3,", "empty or unreadable"),
    ] {
        assert!(edited(name, old, new).unwrap_err().contains(cause), "{cause}");
    }
}

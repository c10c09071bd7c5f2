//! Made-up readers, which test the machinery and are no evidence about people.

use crate::{Case, Cohort, Viewing};

/// On the first `telling` of some charts, a reader clicks on the top of the picture as often as they are literate.
pub fn cohort(people: usize, charts: usize, telling: usize) -> Cohort {
    let mut random = fastrand::Rng::with_seed(5);
    let literacy = Vec::from_iter((0..people).map(|_| random.f64()));
    let mut case = |chart: usize| {
        let mut viewing = |person: usize| {
            let own = if chart < telling { literacy[person] } else { random.f64() };
            let points = (0..24)
                .map(|_| {
                    [60.0 + 120.0 * random.f64(), 20.0 * random.f64() + if random.f64() < own { 10.0 } else { 120.0 }]
                })
                .collect();
            Viewing {
                person,
                points,
                seconds: Some(5.0 + random.f64()),
                is_correct: Some(random.f64() < literacy[person]),
            }
        };
        let picture = scene::Bitmap { width: 240, height: 180, pixels: Vec::new() };
        Case {
            name: format!("c{chart}"),
            picture,
            viewings: (0..people).map(&mut viewing).collect(),
            ..Case::default()
        }
    };
    let (cases, scores) = ((0..charts).map(&mut case).collect(), Vec::from_iter(literacy.iter().copied().map(Some)));
    Cohort { people: (0..people).map(|at| at.to_string()).collect(), scores: [("basic".into(), scores)].into(), cases }
}

#[test]
fn sal2lit_finds_a_planted_effect_and_its_chart_and_no_other() {
    let (mut all, plan) =
        (cohort(130, 6, 1), crate::sal2lit::Plan { levels: 2, charts: 3, weights: Vec::new(), seed: 0 });
    let model = crate::Sal2Lit::train(&all, &plan).unwrap();
    let (found, folder) = (&model.record.tests["basic"], tempfile::tempdir().unwrap());
    assert!(
        found.accuracy.interval.unwrap()[0] > found.chance + 0.15 && model.record.charts.get_index_of("c0") == Some(0),
        "{:?}",
        model.record
    );
    assert!(found.importance["clicks"] == 0.0 && (found.importance.values().sum::<f64>() - 1.0).abs() < 1e-3);

    crate::sal2lit::FILES
        .iter()
        .zip(model.files().unwrap())
        .for_each(|(name, bytes)| std::fs::write(folder.path().join(name), bytes).unwrap());
    let (model, mut newcomers) = (crate::Sal2Lit::load(folder.path()).unwrap(), cohort(50, 6, 1));
    newcomers.cases[0].viewings.remove(0);
    let levels = model.estimate(&newcomers).unwrap();
    let is_right =
        |at: &usize| levels[*at].as_ref().unwrap()[0].level == 1 + usize::from(newcomers.scores[0][*at] > Some(0.5));
    assert!(matches!(levels[0], Err("c0")) && (1..50).filter(is_right).count() > 37);

    fastrand::Rng::with_seed(1).shuffle(&mut all.scores[0]);
    let shuffled = &crate::Sal2Lit::train(&all, &plan).unwrap().record.tests["basic"];
    let [low, high] = shuffled.accuracy.interval.unwrap();
    assert!(low <= shuffled.chance && shuffled.chance <= high, "{shuffled:?}");
}

#[test]
fn the_analysis_finds_it_too_and_none_in_shuffled_scores() {
    let mut all = cohort(150, 4, 4);
    let link = |all: &Cohort| crate::Analysis::of(all).unwrap().tests.swap_remove("basic").unwrap();
    let planted = link(&all);
    let slopes = planted.likeness.map(|line| line.unwrap().coefficients[1]);
    assert!(planted.regression.unwrap().r_squared > 0.9 && slopes[0] > 0.0 && slopes[1] < 0.0, "{slopes:?}");
    fastrand::Rng::with_seed(1).shuffle(&mut all.scores[0]);
    assert!(link(&all).regression.unwrap().r_squared < 0.3);
}

//! Each analysis of the paper's section 3.

use attention::features::names;
use attention::{Analysis, Cohort, Contrast, Test, Tests};
use base64::prelude::{BASE64_STANDARD, Engine};
use rayon::prelude::*;
use scene::Escaped;
use serde_json::json;

use crate::custom::{self, Read};
use crate::records::Records;
use crate::report::{Section, decimal, figure};
use crate::{Report, Result};

/// The paper's Table 1: coverage, and the IoU of pairs and with the title, the labels and the legend.
const PUBLISHED: [(&str, &str, [f64; 5]); 8] = [
    ("accuracy", "correct", [0.045, 0.320, 0.074, 0.098, 0.126]),
    ("accuracy", "wrong", [0.040, 0.245, 0.053, 0.084, 0.096]),
    ("mini-VLAT", "experts", [0.045, 0.299, 0.090, 0.128, 0.124]),
    ("mini-VLAT", "novices", [0.039, 0.239, 0.042, 0.060, 0.094]),
    ("CALVI", "experts", [0.046, 0.294, 0.092, 0.119, 0.123]),
    ("CALVI", "novices", [0.038, 0.243, 0.040, 0.057, 0.094]),
    ("SGL", "experts", [0.041, 0.260, 0.055, 0.087, 0.102]),
    ("SGL", "novices", [0.045, 0.250, 0.068, 0.086, 0.113]),
];
const PANEL: f64 = 360.0;

fn fine(number: f64) -> String {
    if number.is_finite() { format!("{number:.3}").replace('-', "−") } else { decimal(None) }
}

fn stars(p: Option<f64>) -> &'static str {
    &"***"[..[0.05, 0.01, 0.001].iter().filter(|&&level| p.is_some_and(|p| p < level)).count()]
}

fn scores(Tests { tests, eigenvalues, scores, .. }: &Tests) -> Result<[Section; 3]> {
    let text = "Scores run from 0 for the least possible to 1 for the most. Those of the basic test are corrected for guessing.";
    let mut spread = Section::new("Scores", text, &["Test", "People", "Mean", "Standard deviation", "Skewness"]);
    let text = "Each test on the first, by the polynomial at the elbow of R². In the paper the elbow was at degree 4 for CALVI, and 3 for SGL.";
    let mut fits = Section::new(
        "How the tests relate",
        text,
        &["Test", "Degree", "R²", "Coefficients, from the constant", "R² from degree 1 up"],
    );
    let text = "Multiple correspondence analysis of right against wrong, and of high ratings against low. Each item is counted for the component that it gives most to. The paper found three, of which one was the self-rating's alone.";
    let mut parts = Section::new("Components", text, &["Test", "Items in each component, up to the elbow"]);
    let (mut dots, mut curves, list) =
        (Vec::new(), Vec::new(), |numbers: &[f64]| Vec::from_iter(numbers.iter().map(|&own| fine(own))).join(", "));
    for (name, test) in tests {
        spread.table.push([name.clone(), test.people.to_string()].into_iter().chain(test.moments.map(fine)).collect());
        parts.table.push(vec![name.clone(), Vec::from_iter(test.components.iter().map(usize::to_string)).join(", ")]);
        let Some(degree) = test.polynomial.len().checked_sub(1) else { continue };
        fits.table.push(vec![
            name.clone(),
            degree.to_string(),
            fine(test.r_squared[degree]),
            list(&test.polynomial),
            list(&test.r_squared[1..]),
        ]);
        let own = Vec::from_iter(
            scores[0].iter().zip(&scores[name]).filter_map(|(x, y)| Some((["", &**name], [(*x)?, (*y)?]))),
        );
        curves.extend(
            figure::along(&own)
                .map(|x| (["", &**name], [x, test.polynomial.iter().rev().fold(0.0, |sum, term| sum * x + term)])),
        );
        dots.extend(own);
    }
    const TENTHS: [&str; 10] = ["0", "0.1", "0.2", "0.3", "0.4", "0.5", "0.6", "0.7", "0.8", "0.9"];
    let bars = scores.iter().flat_map(|(name, all)| {
        let share = move |tenth: usize| {
            all.iter().flatten().filter(|score| ((**score * 10.0 + 1e-9) as usize).min(9) == tenth).count() as f64
                / all.iter().flatten().count() as f64
        };
        (0..10).map(move |tenth| (["", TENTHS[tenth], &**name], share(tenth)))
    });
    spread.figures.extend(figure::shares(["Scores, in tenths", "Test"], false, 1, bars)?);
    fits.figures.extend(figure::scatter(
        ["Scores on the first test's", "Test"],
        [scores.keys().next().map_or("", |name| name), "Score"],
        dots,
        curves,
    )?);
    let scree = Vec::from_iter(eigenvalues.iter().zip(1..).map(|(own, at)| (["", "all"], [f64::from(at), *own])));
    parts.figures.extend(figure::scatter(["Eigenvalues", "Items"], ["Component", "Eigenvalue"], scree.clone(), scree)?);
    Ok([spread, fits, parts])
}

fn contrasts(cohort: &Cohort, Analysis { accuracy, tests }: &Analysis) -> Result<Section> {
    let text = "A map is a person's clicks, blurred by a sigma of 19 pixels. Experts and novices are the top and bottom quarter. Stars are for p under 0.05, 0.01 and 0.001 in a paired t-test over the charts. The paper does not say where it cuts a map into attended and not, so compare its differences and not its sizes.";
    let mut section = Section::new("Where they looked", text, &[&["By", "Group"], &Contrast::MEASURES[..]].concat());
    let small: Vec<_> = cohort.cases.par_iter().map(|case| attention::fitted(&case.picture, PANEL)).collect();
    for (by, groups, Contrast { measures, p, maps }) in [("accuracy", ["Correct", "Wrong"], accuracy)]
        .into_iter()
        .chain(tests.iter().map(|(name, link)| (&**name, ["Experts", "Novices"], &link.contrast)))
    {
        let row = |side: usize| {
            [by.into(), groups[side].to_lowercase()]
                .into_iter()
                .chain((0..6).map(|at| fine(measures[side][at]) + if side == 0 { stars(p[at]) } else { "" }))
                .collect()
        };
        section.table.extend([0, 1].map(row));
        let sheet = |at: usize| {
            let [one, other] = maps[at].clone().map(attention::Map::normalised);
            let jpeg = BASE64_STANDARD
                .encode(attention::compared(&small[at], [(groups[0], &one), (groups[1], &other)])?.to_jpeg()?);
            Ok(format!(
                "<p>{0}: {1}</p><img alt=\"The maps of {0}\" src=\"data:image/jpeg;base64,{jpeg}\">",
                Escaped(&cohort.cases[at].name),
                Escaped(&cohort.cases[at].question)
            ))
        };
        let sheets: String = (0..maps.len())
            .into_par_iter()
            .filter(|&at| maps[at].iter().all(|map| map.max() > 0.0))
            .map(sheet)
            .collect::<Result<_>>()?;
        section.figures.extend(
            (!sheets.is_empty()).then(|| {
                format!("<details><summary>Each chart's maps, by {}</summary>{sheets}</details>", Escaped(by))
            }),
        );
    }
    section.published.extend(PUBLISHED.map(|(by, group, [coverage, rest @ ..])| {
        [by.into(), group.into(), fine(coverage), decimal(None)].into_iter().chain(rest.map(fine)).collect()
    }));
    Ok(section)
}

fn links(Analysis { tests, .. }: &Analysis) -> Result<[Section; 2]> {
    let text = "Each score on the 4 + 20 features, as means over a person's charts, each scaled from 0 to 1. Nobody is compared with a map that they are part of. R² is of the fit itself, and so is too high with few people.";
    let mut weights = Section::new(
        "Scores from attention",
        text,
        &Vec::from_iter(["Feature"].into_iter().chain(tests.keys().map(String::as_str))),
    );
    let row = |name: &str, cell: &dyn Fn(&attention::Link, &stats::Regression) -> Option<String>| {
        Vec::from_iter(
            [name.into()].into_iter().chain(
                tests
                    .values()
                    .map(|link| link.regression.as_ref().and_then(|fit| cell(link, fit)).unwrap_or(decimal(None))),
            ),
        )
    };
    weights.table.push(row("R²", &|_, fit| Some(fine(fit.r_squared))));
    for (feature, name) in names().iter().enumerate() {
        weights.table.push(row(name, &|link, fit| {
            link.used
                .iter()
                .position(|&own| own == feature)
                .map(|at| fine(fit.coefficients[at + 1]) + stars(fit.p.as_ref().map(|p| p[at + 1])))
        }));
    }
    weights.published.push(
        ["R²".into()]
            .into_iter()
            .chain(
                tests.keys().map(|name| {
                    Test::named(name).map_or(decimal(None), |test| fine([0.397, 0.341, 0.273][test as usize]))
                }),
            )
            .collect(),
    );
    let text = "Likeness is the negated divergence from a group's map. In the paper it rose with the score for experts' maps, and was flat for novices'.";
    let (mut likeness, mut dots, mut lines) = (
        Section::new("Likeness to experts and novices", text, &["Test", "Likeness to", "Slope on the score", "R²"]),
        Vec::new(),
        Vec::new(),
    );
    for (name, link, side, line) in tests
        .iter()
        .flat_map(|(name, link)| (0..2).filter_map(move |side| Some((name, link, side, link.likeness[side].as_ref()?))))
    {
        let place = [&**name, ["experts", "novices"][side]];
        likeness.table.push(vec![
            name.clone(),
            place[1].into(),
            fine(line.coefficients[1]) + stars(line.p.as_ref().map(|p| p[1])),
            fine(line.r_squared),
        ]);
        let own = Vec::from_iter(link.points.iter().map(|point| (place, [point[0], point[side + 1]])));
        lines.extend(figure::along(&own).map(|x| (place, [x, line.coefficients[0] + line.coefficients[1] * x])));
        dots.extend(own);
    }
    likeness.figures.extend(figure::scatter(["Likeness by score", "To"], ["Score", "Likeness"], dots, lines)?);
    Ok([weights, likeness])
}

pub(super) fn report(records: &Records, seed: u64, report: &mut Report) -> Result<()> {
    let read = Read::new(records)?;
    let (cohort, tests) = super::cohort(records, &read)?;
    report.title = "Literacy, and where readers look".into();
    let is_ours =
        records.trials.values().any(|trial| ["basic", "misleading", "self-rating"].contains(&trial.level("group")));
    report.warnings.extend(is_ours.then(|| {
        "Chartsight's own items are not a validated instrument, and the paper's figures are of other tests.".into()
    }));
    custom::report::describe(records, &read, seed, report)?;
    let (chosen, analysis) = (report.sections.pop(), Analysis::of(&cohort));
    report.sections.extend(scores(&tests)?);
    if let Some(analysis) = &analysis {
        report.sections.extend([contrasts(&cohort, analysis)?].into_iter().chain(links(analysis)?));
    }
    report.sections.extend(chosen);
    report.more.insert("literacy".into(), json!({"people": cohort.people, "scores": tests.scores, "tests": tests, "features": names(), "measures": Contrast::MEASURES, "attention": analysis}));
    Ok(())
}

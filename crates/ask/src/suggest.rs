//! The most telling charts of a table, for when there is no question or the user wants ideas.
//!
//! Each idea is scored by the share of a measure's variance that it accounts for (η² for groups and periods, r² for
//! two measures), so that ideas of different kinds can be compared. Then ideas that repeat a column are marked down.

use table::{Aggregate, Arithmetic, Filter, Formula, Key, Measure, Query, Table, TimeUnit};

use crate::Result;
use crate::schema::{Class, Nature, Schema};
use crate::step::write::quoted;

const MOST_MEASURES: usize = 6;
const MOST_GROUPINGS: usize = 5;

/// A chart worth seeing, as a question's worth of answers.
pub(crate) struct Idea {
    pub terms: Vec<usize>,
    pub mark: &'static str,
    pub encoding: String,
    worth: f64,
}

/// The share of variance between groups, from their counts and means and the mean of the squares, less what chance
/// alone would give.
fn between_groups(counts: &[f64], means: &[f64], squares: &[f64]) -> f64 {
    let rows: f64 = counts.iter().sum();
    let average = |values: &mut dyn Iterator<Item = f64>| {
        values.zip(counts).map(|(value, count)| value * count).sum::<f64>() / rows
    };
    let mean = average(&mut means.iter().copied());
    let share = (average(&mut means.iter().map(|mean| mean * mean)) - mean * mean)
        / (average(&mut squares.iter().copied()) - mean * mean);
    let groups = counts.iter().filter(|&&count| count > 0.0).count() as f64;
    if groups >= rows { 0.3 } else { 1.0 - (1.0 - share) * (rows - 1.0) / (rows - groups) }
}

fn ideas(table: &Table, schema: &Schema, filter: &Filter, focus: &[usize]) -> Result<Vec<Idea>> {
    let (terms, columns) = (&schema.terms, &schema.profile.columns);
    let pick = |most: usize, suits: &dyn Fn(usize) -> bool| {
        let others = (0..terms.len()).filter(|term| !focus.contains(term));
        let is_usable = |&term: &usize| {
            term < terms.len() && terms[term].distinct > 1 && suits(term) && table.can_query(&terms[term].name)
        };
        focus.iter().copied().chain(others).filter(is_usable).take(most).collect::<Vec<_>>()
    };
    let measures = pick(MOST_MEASURES, &|term| terms[term].class == Class::Amount);
    let is_few = |term: usize| {
        matches!(terms[term].class, Class::Category | Class::Discrete) && terms[term].distinct <= 30
            || terms[term].class == Class::Label && terms[term].distinct <= 60
    };
    let groupings = [pick(1, &|term| terms[term].is_temporal()), pick(MOST_GROUPINGS, &is_few)].concat();
    let name = |term: usize| quoted(&terms[term].name);
    let column = |term: usize| Formula::from(terms[term].name.as_str());
    let product =
        |a: usize, b: usize| Measure::Of(Aggregate::Mean, Formula::binary(column(a), Arithmetic::Multiply, column(b)));
    let table = table.holding(measures.iter().chain(&groupings).map(|&term| terms[term].name.as_str()))?;
    let run = |keys: Vec<Key>, measures: Vec<Measure>| -> Result<Vec<Vec<f64>>> {
        let skipped = keys.len();
        let rows = table.run(&Query {
            unpivot: schema.unpivot.clone(),
            filter: filter.clone(),
            keys,
            measures,
            ends: None,
        })?;
        Ok(rows.columns[skipped..]
            .iter()
            .map(|values| values.iter().map(|value| value.number().unwrap_or(0.0)).collect())
            .collect())
    };

    let mut ideas = Vec::new();
    for &group in &groupings {
        let span = columns[group].spread.map_or(0.0, |[least, _, greatest]| greatest - least);
        let units = [TimeUnit::Date, TimeUnit::YearMonth].into_iter().find(|unit| span / unit.length() <= 150.0);
        let unit = Some(units.unwrap_or(TimeUnit::Year))
            .filter(|_| terms[group].class == Class::Time && terms[group].distinct > 30);
        let (key, x) = unit.map_or((Key::Value(column(group)), name(group)), |unit| {
            (Key::Time(terms[group].name.clone(), unit), format!("{}({})", unit.name(), name(group)))
        });
        let mark = if terms[group].is_temporal() && terms[group].distinct > 4 { "line" } else { "bar" };
        let moments = measures.iter().flat_map(|&term| {
            [
                Measure::Of(Aggregate::Count, column(term)),
                Measure::Of(Aggregate::Mean, column(term)),
                product(term, term),
            ]
        });
        let answer = run(vec![key], moments.chain([Measure::Rows]).collect())?;
        for (&measure, moments) in measures.iter().zip(answer.chunks(3)) {
            let y = format!(
                "{}({})",
                if terms[measure].nature == Nature::Additive { "sum" } else { "mean" },
                name(measure)
            );
            let worth = between_groups(&moments[0], &moments[1], &moments[2]) + if mark == "line" { 0.25 } else { 0.1 };
            ideas.push(Idea { terms: vec![group, measure], mark, encoding: format!("x={x}, y={y}"), worth });
        }
        let counts = &answer[answer.len() - 1];
        let unevenness =
            1.0 - counts.iter().copied().fold(f64::MAX, f64::min) / counts.iter().copied().fold(1.0, f64::max);
        ideas.push(Idea { terms: vec![group], mark, encoding: format!("x={x}, y=count()"), worth: 0.2 * unevenness });
    }
    let pairs: Vec<(usize, usize)> =
        measures.iter().enumerate().flat_map(|(index, &a)| measures[..index].iter().map(move |&b| (a, b))).collect();
    // Each moment is taken over the rows that have both numbers; a product with zero makes a missing one spread.
    let paired = |own: Formula, a: usize, b: usize| {
        let zero = Formula::binary(
            Formula::binary(column(a), Arithmetic::Add, column(b)),
            Arithmetic::Multiply,
            Formula::Number(0.0),
        );
        Measure::Of(Aggregate::Mean, Formula::binary(own, Arithmetic::Add, zero))
    };
    let square = |term: usize| Formula::binary(column(term), Arithmetic::Multiply, column(term));
    let moments = pairs.iter().flat_map(|&(a, b)| {
        [
            paired(column(a), a, b),
            paired(column(b), a, b),
            paired(square(a), a, b),
            paired(square(b), a, b),
            product(a, b),
        ]
    });
    let answer = if pairs.is_empty() { Vec::new() } else { run(Vec::new(), moments.collect())? };
    for (&(a, b), moments) in pairs.iter().zip(answer.chunks(5)) {
        let [x, y, xx, yy, xy] = std::array::from_fn(|index| moments[index][0]);
        let fit = (xy - x * y).powi(2) / ((xx - x * x) * (yy - y * y));
        // Two columns that agree all but perfectly are one thing measured twice.
        let worth = if fit > 0.97 || schema.profile.rows < 10 { 0.05 } else { fit };
        ideas.push(Idea { terms: vec![a, b], mark: "point", encoding: format!("x={}, y={}", name(b), name(a)), worth });
    }
    ideas.extend(measures.iter().map(|&term| Idea {
        terms: vec![term],
        mark: "bar",
        encoding: format!("x=bin({}), y=count()", name(term)),
        worth: 0.15,
    }));
    let rest = pick(2, &|term| {
        !groupings.contains(&term) && !measures.contains(&term) && terms[term].storage == table::Storage::Text
    });
    for term in rest {
        let y = measures.first().map_or("count()".into(), |&measure| format!("mean({})", name(measure)));
        ideas.push(Idea {
            terms: [&[term], &measures[..measures.len().min(1)]].concat(),
            mark: "bar",
            encoding: format!("x={}, y={y}", name(term)),
            worth: 0.08,
        });
    }
    ideas.retain(|idea| {
        idea.worth.is_finite()
            && (focus.is_empty()
                || idea.terms.iter().any(|term| focus.contains(term))
                    && !idea.terms.iter().all(|term| focus.contains(term)))
    });
    Ok(ideas)
}

/// The best ideas, unlike each other. With a `focus`, each has one of those columns and one that is new.
pub(crate) fn suggest(
    table: &Table,
    schema: &Schema,
    filter: &Filter,
    focus: &[usize],
    count: usize,
) -> Result<Vec<Idea>> {
    let (mut ideas, mut chosen) = (ideas(table, schema, filter, focus)?, Vec::<Idea>::new());
    while chosen.len() < count {
        let fresh = |idea: &Idea| {
            let repeats = chosen.iter().map(|other| {
                idea.terms.iter().filter(|term| other.terms.contains(term) && !focus.contains(term)).count()
                    + usize::from(other.mark == idea.mark)
            });
            idea.worth.max(0.01) * 0.55f64.powi(repeats.sum::<usize>() as i32)
        };
        let Some(best) = (0..ideas.len()).rev().max_by(|&a, &b| fresh(&ideas[a]).total_cmp(&fresh(&ideas[b]))) else {
            break;
        };
        chosen.push(ideas.remove(best));
    }
    Ok(chosen)
}

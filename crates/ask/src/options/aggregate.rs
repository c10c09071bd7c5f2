//! Step 3: how rows are grouped and summed up.

use chart::{Bin, Mark};
use table::{Aggregate, Op, Storage, TimeUnit};

use super::{Candidate, encoding};
use crate::Draft;
use crate::features::hash;
use crate::reading::Reading;
use crate::schema::{Class, Nature};
use crate::step::{Decision, How, Slot};

/// Dates are grouped by the shortest period that makes at most this many points.
const MOST_PERIODS: f64 = 100.0;

/// The period by which a column of times is grouped when none is named; none if its own values are few enough.
fn natural_period(reading: &Reading, draft: &Draft, term: usize) -> Option<TimeUnit> {
    let column = &reading.schema.profile.columns[term];
    let [mut start, _, mut end] = column.spread.filter(|_| column.distinct > 30)?;
    if let [group] = &draft.conditions.filter.0[..] {
        for condition in
            group.iter().filter(|condition| condition.column == column.name && condition.time_unit.is_none())
        {
            let bound = condition.value.number()?;
            start =
                if matches!(condition.op, Op::Greater | Op::AtLeast | Op::Equal) { start.max(bound) } else { start };
            end = if matches!(condition.op, Op::Less | Op::AtMost | Op::Equal) { end.min(bound) } else { end };
        }
    }
    // Quarters and weeks are used only where the next shorter period would be far too many.
    let fits = |unit: &TimeUnit| {
        (end - start) / unit.length() <= MOST_PERIODS * if *unit == TimeUnit::YearMonth { 1.5 } else { 1.0 }
    };
    let units = [TimeUnit::DateHour, TimeUnit::Date, TimeUnit::YearWeek, TimeUnit::YearMonth];
    let is_coarse_enough = |unit: &TimeUnit| {
        column.grain.is_none_or(|grain| *unit <= grain)
            && (*unit != TimeUnit::YearWeek || (end - start) / TimeUnit::YearMonth.length() < 10.0)
    };
    let unit = units.into_iter().filter(is_coarse_enough).find(fits).unwrap_or(TimeUnit::Year);
    (Some(unit) != column.grain).then_some(unit)
}

/// The ways to group by these columns: as they are or in bins, and times by their periods.
fn groupings(reading: &Reading, draft: &Draft, terms: &[usize]) -> Vec<Vec<Slot>> {
    let mut ways = vec![Vec::new()];
    for &term in terms {
        let slot = |how| Slot::new(term, how);
        let own: Vec<Vec<Slot>> = match (reading.terms[term].class, &reading.units[..]) {
            (Class::Time, []) => {
                vec![natural_period(reading, draft, term).map(How::Period).map(slot).into_iter().collect()]
            }
            (Class::Time, [unit]) if reading.schema.profile.columns[term].grain == Some(*unit) => vec![Vec::new()],
            (Class::Time, [unit]) => vec![vec![slot(How::Period(*unit))]],
            (Class::Time, [first, second, ..]) => {
                // Of two periods, the shorter comes round within the longer: the months of each year.
                let (long, short) =
                    if first.length() >= second.length() { (*first, *second) } else { (*second, *first) };
                let cycle = [
                    (TimeUnit::YearMonth, TimeUnit::Month),
                    (TimeUnit::YearQuarter, TimeUnit::Quarter),
                    (TimeUnit::Date, TimeUnit::Day),
                ]
                .into_iter()
                .find(|pair| pair.0 == short)
                .map_or(short, |pair| pair.1);
                let both = (cycle.is_cyclic() && cycle != long)
                    .then(|| vec![slot(How::Period(cycle)), slot(How::Period(long))]);
                both.into_iter().chain([vec![slot(How::Period(short))]]).collect()
            }
            (Class::Amount, _) => {
                let bins = vec![slot(How::Bin(reading.demands.bin.unwrap_or(Bin::Auto)))];
                let is_asked = reading.cues_of(&["bin", "histogram", "hint_spread", "rect"]).next().is_some();
                if reading.schema.profile.rows < 15 && !is_asked {
                    vec![Vec::new()]
                } else if reading.terms[term].distinct <= 120 {
                    vec![Vec::new(), bins]
                } else {
                    vec![bins]
                }
            }
            (Class::Discrete | Class::Year, _) if reading.demands.bin.is_some() => {
                vec![vec![slot(How::Bin(reading.demands.bin.unwrap_or(Bin::Auto)))], Vec::new()]
            }
            _ => vec![Vec::new()],
        };
        ways = ways.iter().flat_map(|way| own.iter().map(move |more| [&way[..], more].concat())).collect();
    }
    ways
}

/// The aggregates that make sense of a term. A rate, a price or an id is summed only when that is asked for.
fn aggregates(reading: &Reading, draft: &Draft, index: usize) -> Vec<Aggregate> {
    let is_one_period = |period: usize| {
        let fixes =
            |condition: &table::Condition| condition.column == reading.terms[period].name && condition.op == Op::Equal;
        draft.columns.contains(&period)
            || matches!(&draft.conditions.filter.0[..], [first, rest @ ..] if first.iter().any(|condition| fixes(condition) && rest.iter().all(|group| group.contains(condition))))
    };
    let counts_twice =
        reading.terms[index].is_stock && reading.schema.period.is_some_and(|period| !is_one_period(period));
    let (term, asked) = (&reading.terms[index], &reading.demands.aggregates);
    let is_valid = |aggregate: &Aggregate| match aggregate {
        Aggregate::Distinct => {
            asked.contains(aggregate)
                || !term.is_measure()
                    && !term.is_unique
                    && reading
                        .best_link(index)
                        .is_some_and(|link| reading.class_at(reading.before(link.span.start)) == "count")
        }
        _ if term.storage != Storage::Number => false,
        _ if asked.contains(aggregate) => true,
        _ if !term.is_measure() => false,
        Aggregate::Sum => {
            term.nature != Nature::Level && !counts_twice && !(term.is_ratio() && asked.contains(&Aggregate::Mean))
        }
        Aggregate::Mean => !term.is_ratio(),
        Aggregate::Max => reading.has("most"),
        Aggregate::Min => reading.has("least"),
        _ => term.nature == Nature::Level,
    };
    [Aggregate::Mean, Aggregate::Sum, Aggregate::Median, Aggregate::Min, Aggregate::Max, Aggregate::Distinct]
        .into_iter()
        .filter(is_valid)
        .collect()
}

/// The ways to measure: a count, one column, several columns alike, or as each was asked for.
fn measurings(reading: &Reading, draft: &Draft) -> Vec<Vec<Slot>> {
    let columns = &draft.columns;
    let slot = |term: usize, aggregate| Slot::new(term, How::Aggregate(aggregate));
    let mut ways = vec![vec![Slot::COUNT]];
    ways.extend(columns.iter().flat_map(|&term| {
        aggregates(reading, draft, term).into_iter().map(move |aggregate| vec![slot(term, aggregate)])
    }));
    for class in [&[Class::Amount][..], &[Class::Amount, Class::Discrete]] {
        let measures: Vec<usize> =
            columns.iter().copied().filter(|&term| class.contains(&reading.terms[term].class)).collect();
        for aggregate in
            measures.first().filter(|_| measures.len() > 1).map_or(Vec::new(), |&term| aggregates(reading, draft, term))
        {
            if aggregate != Aggregate::Distinct
                && measures.iter().all(|&term| aggregates(reading, draft, term).contains(&aggregate))
            {
                ways.push(measures.iter().map(|&term| slot(term, aggregate)).collect());
            }
        }
    }
    let demands = &reading.demands;
    if demands.aggregates.len() > 1 {
        let target = |aggregate: &Aggregate| {
            demands
                .measured
                .iter()
                .find(|pair| pair.0 == *aggregate)
                .or(demands.measured.last())
                .map(|pair| slot(pair.1, *aggregate))
        };
        ways.extend(demands.aggregates.iter().map(target).collect::<Option<Vec<_>>>().filter(|way| {
            way.iter().all(|slot| {
                slot.term.is_some_and(|term| {
                    columns.contains(&term)
                        && (reading.terms[term].storage == Storage::Number
                            || slot.aggregate() == Some(Aggregate::Distinct))
                })
            })
        }));
    }
    let mut distinct = Vec::new();
    ways.into_iter().for_each(|way| distinct.extend((!distinct.contains(&way)).then_some(way)));
    distinct
}

fn candidate(reading: &Reading, draft: &Draft) -> Candidate {
    let slots = draft.slots();
    let (measures, groups): (Vec<Slot>, Vec<Slot>) = slots.iter().partition(|slot| slot.aggregate().is_some());
    let aggregate = measures.first().and_then(|slot| slot.aggregate());
    let bins = groups.iter().filter(|slot| matches!(slot.how, How::Bin(_))).count();
    let way = hash!("way", aggregate, measures.len(), bins);
    let is_one_each = groups
        .iter()
        .any(|slot| slot.term.is_some_and(|term| reading.terms[term].is_unique && !reading.terms[term].is_measure()));
    let is_numeric =
        groups.iter().all(|slot| slot.term.is_some_and(|term| reading.terms[term].storage == Storage::Number));
    let mut features = vec![
        way,
        hash!("fields", reading.signature(slots.iter().copied())),
        hash!("one each", is_one_each, way, reading.table_size()),
        hash!("numeric", is_numeric, way, groups.len()),
        hash!("filtered", draft.conditions.filter.is_empty(), way),
    ];
    features.extend(reading.crossed(hash!("aggregate", aggregate, bins > 0)));
    features.extend(reading.crossed(hash!("measures", measures.len(), groups.len())));
    for &slot in &slots {
        let Some(index) = slot.term else { continue };
        let term = &reading.terms[index];
        let role = hash!("role", slot.aggregate(), matches!(slot.how, How::Bin(_)), measures.is_empty());
        features.extend([
            hash!("class", role, term.class),
            hash!("nature", role, term.nature, term.is_measure()),
            hash!("size", role, reading.size(slot), term.is_measure()),
        ]);
        features.push(hash!(
            "groups",
            role,
            term.class,
            reading.best_link(index).map(|link| reading.is_grouping(link))
        ));
        features.push(hash!("repeats", role, term.class, term.is_unique, reading.table_size()));
        if term.storage == Storage::Number || slot.aggregate().is_some() {
            features.extend(reading.surroundings(
                slot.term,
                hash!("is measured", slot.aggregate().is_some(), measures.is_empty(), term.class == Class::Amount),
            ));
            features.extend(reading.surroundings(slot.term, hash!(slot.aggregate())).into_iter().take(2));
        }
        if slot.aggregate().is_some() {
            let names = reading.schema.names.get(index).into_iter().flatten();
            features.extend(
                names
                    .filter(|_| term.nature == Nature::Unknown)
                    .map(|&(word, _)| hash!("named", slot.aggregate(), reading.schema.name_words[word].stem.as_str())),
            );
            features.push(hash!(
                "by default",
                reading.demands.aggregates.is_empty(),
                term.nature,
                slot.aggregate(),
                reading.table_size()
            ));
            features.push(hash!("flag", term.yes.is_some(), slot.aggregate()));
        }
    }
    Candidate { decision: Decision::Aggregate(draft.derived.clone()), features }
}

pub(super) fn options(reading: &Reading, draft: &Draft) -> Vec<Candidate> {
    let mut ways = vec![Vec::new()];
    if reading.demands.mark == Some(Mark::Boxplot) {
        let others: Vec<usize> =
            draft.columns.iter().copied().filter(|&term| !reading.terms[term].is_measure()).collect();
        ways = groupings(reading, draft, &others);
    } else if !reading.units.is_empty()
        && draft.columns.iter().any(|&term| {
            reading.terms[term].class == Class::Time
                && reading.schema.profile.columns[term].grain != Some(reading.units[0])
        })
    {
        ways.clear();
    }
    for mut measures in measurings(reading, draft) {
        let others: Vec<usize> =
            draft.columns.iter().copied().filter(|&term| measures.iter().all(|slot| slot.term != Some(term))).collect();
        if let [Slot { term, how: how @ How::Aggregate(Aggregate::Count | Aggregate::Sum) }] = &mut measures[..]
            && reading.has("share")
            && !others.is_empty()
            && term.is_none_or(|term| !reading.terms[term].is_ratio())
        {
            *how = How::Share(if term.is_some() { Aggregate::Sum } else { Aggregate::Count });
        }
        ways.extend(groupings(reading, draft, &others).into_iter().map(|groups| [&measures[..], &groups].concat()));
    }
    let drafts = ways.into_iter().map(|derived| draft.with(Decision::Aggregate(derived)));
    drafts
        .filter(|draft| Mark::ALL.into_iter().any(|mark| encoding::can_draw(reading, draft, mark)))
        .map(|draft| candidate(reading, &draft))
        .collect()
}

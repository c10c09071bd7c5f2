//! Rankings: of values, of whole periods, and of gaps.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use chart::LeftOut;
use foldhash::HashMap;

use super::{Finding, Reading, Step, agreed, degree_of, order_of};
use crate::when::When;
use crate::{Degree, Scope, Verdict};

/// Where some labels are said to stand.
#[derive(Clone, Copy)]
pub(super) struct Standing {
    pub place: usize,
    pub count: usize,
    pub from_top: bool,
    pub degree: Degree,
}

/// Whether some labels hold their places among values. `told` puts one of those in words.
fn stands(
    mut ranking: Vec<(u32, f64)>,
    labels: &[u32],
    Standing { place, count, from_top, degree }: Standing,
    told: &dyn Fn(&(u32, f64)) -> String,
) -> Step<Finding> {
    ranking.sort_by(|a, b| if from_top { b.1.total_cmp(&a.1) } else { a.1.total_cmp(&b.1) });
    let (Some(first), Some(last), true) = (ranking.get(place), ranking.get(place + count - 1), ranking.len() > 1)
    else {
        return Err(Finding::unclear("there are not so many values"));
    };
    let ahead = |a: f64, b: f64| order_of(a, b) == if from_top { Ordering::Greater } else { Ordering::Less };
    // A year names all its months, of which the best one counts.
    let own: Vec<&(u32, f64)> = ranking.iter().filter(|(label, _)| labels.contains(label)).take(count).collect();
    if own.len() < count {
        return Err(Finding::unclear("it names something that has no value"));
    }
    let stray = own.iter().find(|(_, value)| ahead(*value, first.1) || ahead(last.1, *value));
    let is_rival =
        |(label, value): &&(u32, f64)| !labels.contains(label) && !ahead(*value, first.1) && !ahead(last.1, *value);
    let next = ranking[place + count..].iter().find(|(label, _)| !labels.contains(label));
    Ok(match (stray, ranking.iter().find(is_rival)) {
        (Some(stray), rival) => Finding {
            verdict: Verdict::False,
            evidence: format!("{}, while {}", told(stray), told(rival.unwrap_or(first))),
        },
        (None, Some(rival)) => Finding::unclear(format!("there is a tie: {} too", told(rival))),
        (None, None) => Finding {
            verdict: next.map_or(Verdict::True, |next| degree_of(last.1, next.1, degree)),
            evidence: told(first) + &next.map(|next| format!(", and next {}", told(next))).unwrap_or_default(),
        },
    })
}

impl Reading<'_> {
    /// The values along a dimension from the top or the bottom, if no row that is left out could stand at that end.
    pub(super) fn ranking(&self, scope: &Scope, dimension: usize, from_top: bool) -> Step<Vec<(u32, f64)>> {
        let is_safe = [LeftOut::Nothing, if from_top { LeftOut::Smaller } else { LeftOut::Larger }]
            .contains(&self.sheet.left_out)
            && (from_top || !self.sheet.dimensions[dimension].has_rest);
        if !is_safe && scope.get(dimension).is_none() {
            return Err(Self::hidden());
        }
        let mut ranking = self.along(scope, dimension)?;
        ranking.sort_by(|a, b| if from_top { b.1.total_cmp(&a.1) } else { a.1.total_cmp(&b.1) });
        if ranking.len() < 2 { Err(Finding::unclear("there is nothing to rank it against")) } else { Ok(ranking) }
    }

    /// If some labels are the parts of one year or month, the labels of each such period.
    fn periods(&self, dimension: usize, labels: &[u32]) -> Option<Vec<Vec<u32>>> {
        let times = &self.sheet.dimensions[dimension].times;
        let first = times.get(*labels.first().filter(|_| labels.len() > 1)? as usize)?;
        let is_shared: [bool; 4] =
            std::array::from_fn(|part| labels.iter().all(|&label| times[label as usize].0[part] == first.0[part]));
        let mut periods = BTreeMap::<When, Vec<u32>>::new();
        times.iter().zip(0..).for_each(|(time, label)| {
            periods
                .entry(When(std::array::from_fn(|part| time.0[part].filter(|_| is_shared[part]))))
                .or_default()
                .push(label)
        });
        (periods.len() > 1 && periods.values().any(|own| own == labels)).then(|| periods.into_values().collect())
    }

    pub(super) fn rank(&self, scope: &Scope, dimension: usize, labels: &[u32], standing: Standing) -> Step<Finding> {
        let single = |count: usize| {
            let told = |&(label, value): &(u32, f64)| self.told(&scope.with(dimension, &[label]), value);
            stands(self.ranking(scope, dimension, standing.from_top)?, labels, Standing { count, ..standing }, &told)
        };
        let Some(periods) = self.periods(dimension, labels) else {
            // "Highest at ages 20 to 24" may only say where the peak is.
            let is_stretch = labels.len() > 2 && !self.sheet.dimensions[dimension].order.is_empty();
            return if is_stretch { Ok(agreed(vec![single(labels.len())?, single(1)?])) } else { single(labels.len()) };
        };
        let own = |period: u32| scope.with(dimension, &periods[period as usize]);
        let wholes =
            (0..periods.len() as u32).filter_map(|period| Some((period, self.value(&own(period)).ok()?))).collect();
        let named = Vec::from_iter((0..).zip(&periods).filter(|(_, own)| *own == labels).map(|(period, _)| period));
        let whole = stands(wholes, &named, Standing { count: 1, ..standing }, &|&(period, value)| {
            self.told(&own(period), value)
        })?;
        // "Highest in 2014" may mean its best month or the year as a whole, unless it says total or average.
        Ok(match single(1)? {
            _ if scope.reduce.is_some() => whole,
            best if best.verdict == Verdict::True => best,
            best => agreed(vec![best, whole]),
        })
    }

    /// A rise or fall may be meant in units or in percent, so both must agree.
    pub(super) fn widest(
        &self,
        [left, right]: [&Scope; 2],
        sign: Option<Ordering>,
        dimension: usize,
        label: u32,
        from_top: bool,
    ) -> Step<Finding> {
        let [lefts, rights] = [self.ranking(left, dimension, true)?, self.ranking(right, dimension, false)?];
        let mut partners: HashMap<u32, f64> = rights.into_iter().collect();
        if left == right {
            partners = self.sheet.dimensions[dimension]
                .order
                .windows(2)
                .filter_map(|step| Some((step[1], *partners.get(&step[0])?)))
                .collect();
        }
        let judge = |is_relative: bool| {
            let gap = |&(label, value): &(u32, f64)| {
                let base = *partners.get(&label)?;
                let gap = (value - base) / if is_relative { base.abs() / 100.0 } else { 1.0 };
                Some((label, sign.map_or(gap.abs(), |sign| gap * f64::from(sign as i8))))
                    .filter(|(own, gap)| gap.is_finite() && (from_top || sign.is_none() || *gap > 0.0 || *own == label))
            };
            let noun = sign.map_or("gap", |sign| if sign.is_gt() { "rise" } else { "fall" });
            let told = |&(label, gap): &(u32, f64)| {
                format!(
                    "the {noun} for {} is {}{}",
                    self.sheet.label(dimension, label),
                    scene::number::value(gap),
                    if is_relative { "%" } else { "" }
                )
            };
            let gaps: Vec<(u32, f64)> = lefts.iter().filter_map(gap).collect();
            match gaps.iter().find(|(own, gap)| *own == label && sign.is_some() && *gap <= 0.0) {
                Some(none) => Ok(Finding { verdict: Verdict::False, evidence: told(none) }),
                None => stands(gaps, &[label], Standing { place: 0, count: 1, from_top, degree: Degree::Any }, &told),
            }
        };
        if sign.is_some() { Ok(agreed(vec![judge(false)?, judge(true)?])) } else { judge(false) }
    }
}

//! Step 6: the order, and a top N.

use chart::{Axis, Mark, Order, Sort};

use super::Candidate;
use crate::Draft;
use crate::features::hash;
use crate::reading::Reading;
use crate::reading::demand::ORDERS;
use crate::step::{Decision, Place};

pub(super) fn options(reading: &Reading, draft: &Draft) -> Vec<Candidate> {
    let (demands, mark) = (&reading.demands, draft.form.mark);
    let [x, y] = [Place::X, Place::Y].map(|place| draft.placement.at(place).unwrap_or_default());
    // What is sorted by is named from the first word about order on.
    let from = reading
        .cues_of(&ORDERS)
        .map(|cue| cue.span.start.saturating_sub(if cue.class == "sort" { 0 } else { 5 }))
        .min();
    let near = from.map_or(0..0, |from| from..reading.tokens.len().min(from + 14));
    let names = |term: Option<usize>| {
        reading.links.iter().any(|link| Some(link.term) == term && link.is_likely() && near.contains(&link.span.start))
    };
    let candidate = |sort: Option<Sort>| {
        let (by, order) = (sort.map(|sort| sort.by == Axis::X), sort.map(|sort| sort.order == Order::Asc));
        let mut features = vec![
            hash!("sort", by, order),
            hash!("sort of", by, order, mark, demands.is_sorted),
            hash!("sort over", by, reading.kind(x), demands.is_sorted),
            hash!("sort names", by, names(x.term), names(y.term)),
        ];
        features.extend(reading.crossed(hash!("sort", by, order)));
        for at in near.clone() {
            features.extend([
                hash!("sort by", by, reading.words[at].stem.as_str()),
                hash!("sort order", order, reading.words[at].stem.as_str()),
            ]);
        }
        Candidate { decision: Decision::Sort(sort), features }
    };
    let can_sort = demands.is_sorted
        || matches!(mark, Mark::Bar | Mark::Boxplot) && x.term.is_some() && !matches!(x.how, crate::step::How::Bin(_));
    let sorts = [Axis::Y, Axis::X]
        .into_iter()
        .flat_map(|by| [Order::Desc, Order::Asc].map(|order| Some(Sort { by, order, limit: demands.limit })));
    std::iter::once(None).chain(sorts.filter(|_| can_sort)).map(candidate).collect()
}

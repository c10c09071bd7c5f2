//! Step 5: which field goes on which channel.

use chart::{Axis, Mark};
use table::{Aggregate, Storage};

use super::Candidate;
use crate::Draft;
use crate::features::{bucket, hash};
use crate::reading::Reading;
use crate::schema::{Class, Nature};
use crate::step::{Decision, How, Place, Placement, Slot};

/// A table of more rows than this gets a bar for each row only through an aggregate.
const MOST_RAW_ROWS: usize = 10_000;

/// Whether a mark can show fields placed like this. What was asked for outright is allowed more.
pub(crate) fn is_valid(reading: &Reading, draft: &Draft, mark: Mark, placement: &Placement) -> bool {
    let [Some(x), Some(y), color, size, facet] = placement.slots else { return false };
    let term = |slot: Slot| slot.term.map(|term| &*reading.terms[term]);
    let is_aggregated = |slot: Slot| slot.aggregate().is_some();
    let is_number = |slot: Slot| {
        is_aggregated(slot) || slot.how == How::Plain && term(slot).is_some_and(|term| term.storage == Storage::Number)
    };
    let is_measure =
        |slot: Slot| is_aggregated(slot) || slot.how == How::Plain && term(slot).is_some_and(|term| term.is_measure());
    let is_asked =
        |place: Place, slot: Slot| slot.term.is_some_and(|term| reading.demands.places.contains(&(place, term)));
    let is_few = |place: Place, slot: Option<Slot>| {
        let is_text = |slot| place == Place::Color && term(slot).is_some_and(|term| term.storage == Storage::Text);
        slot.is_none_or(|slot| {
            !is_aggregated(slot) && (reading.groups(slot) <= 30 || is_text(slot) || is_asked(place, slot))
        })
    };
    let (is_raw, is_named) = (!placement.all().any(is_aggregated), reading.demands.mark == Some(mark));
    let has_periods = placement.all().any(|slot| matches!(slot.how, How::Period(_) | How::Bin(_)));
    // Only a layer's measure is computed as a share.
    let is_share = |slot: Slot| matches!(slot.how, How::Share(_));
    if !is_few(Place::Facet, facet)
        || is_share(x)
        || size.is_some_and(is_share)
        || size.is_some() && mark != Mark::Point
        || is_raw && has_periods && mark != Mark::Boxplot
    {
        return false;
    }
    let rows = reading.schema.profile.sampled;
    let places: usize =
        [Some(x), color, facet].into_iter().flatten().map(|slot| reading.groups(slot)).fold(1, usize::saturating_mul);
    let one_row_each = rows <= 120 && mark != Mark::Bar
        || rows <= 40
        || places.saturating_mul(10) >= rows * 7 && (reading.groups(x) > 12 || places <= rows * 2);
    let has_measure = !is_aggregated(x)
        && is_number(y)
        && if is_raw {
            one_row_each && x.term.is_some() && draft.conditions.having.is_empty()
        } else {
            is_aggregated(y)
        };
    let is_small = !is_raw || reading.schema.profile.rows <= MOST_RAW_ROWS;
    match mark {
        _ if !placement.beside.is_empty()
            && (color.is_some() || matches!(mark, Mark::Arc | Mark::Rect | Mark::Point)) =>
        {
            false
        }
        Mark::Bar => has_measure && is_small && is_few(Place::Color, color),
        Mark::Line | Mark::Area => {
            let is_ordered = term(x).is_some_and(|term| term.storage != Storage::Text)
                || x.term.is_some_and(|term| reading.schema.profile.columns[term].kind == table::Kind::Ordinal);
            has_measure && is_few(Place::Color, color) && (is_ordered || is_named && x.term.is_some() && is_small)
        }
        Mark::Arc => {
            let is_whole = matches!(y.aggregate(), None | Some(Aggregate::Count | Aggregate::Sum))
                && term(y).is_none_or(|term| term.nature != Nature::Level && !term.is_ratio());
            has_measure
                && is_small
                && color.is_none()
                && x.term.is_some()
                && draft.conditions.having.is_empty()
                && (is_named || is_whole && reading.groups(x) <= 16)
        }
        Mark::Rect => color.is_some_and(is_aggregated) && !is_aggregated(x) && !is_aggregated(y) && x.term.is_some(),
        Mark::Boxplot => {
            is_raw
                && is_measure(y)
                && (x.how != How::Plain || term(x).is_none_or(|term| term.class != Class::Amount && !term.is_unique))
                && is_few(Place::Color, color)
        }
        Mark::Point if is_raw => {
            is_number(y)
                && x.term.is_some()
                && size.is_none_or(is_measure)
                && (is_number(x)
                    || !draft
                        .columns
                        .iter()
                        .any(|&other| Some(other) != y.term && reading.terms[other].class == Class::Amount)
                    || is_named)
        }
        Mark::Point => {
            is_aggregated(y)
                && size.is_none_or(is_aggregated)
                && x != Slot::default()
                && color.is_none_or(|slot| !is_aggregated(slot))
                && (!is_aggregated(x) || color.is_some())
        }
    }
}

/// Visits each way to give these fields a channel of their own, until `visit` returns true.
fn assign(slots: &[Slot], placement: &mut Placement, visit: &mut impl FnMut(&Placement) -> bool) -> bool {
    let Some((&slot, rest)) = slots.split_first() else { return visit(placement) };
    (0..5).any(|place| {
        let open_axes = (0..2).filter(|&axis| axis != place && placement.slots[axis].is_none()).count();
        if placement.slots[place].is_some() || open_axes > rest.len() {
            return false;
        }
        placement.slots[place] = Some(slot);
        let is_done = assign(rest, placement, visit);
        placement.slots[place] = None;
        is_done
    })
}

fn each_valid(reading: &Reading, draft: &Draft, mark: Mark, mut visit: impl FnMut(&Placement) -> bool) -> bool {
    let slots = draft.slots();
    let is_raw = slots.iter().all(|slot| slot.aggregate().is_none());
    let is_measure = |slot: &Slot| {
        slot.aggregate().is_some()
            || is_raw && slot.how == How::Plain && slot.term.is_some_and(|term| reading.terms[term].is_measure())
    };
    let (mut measures, groups): (Vec<Slot>, Vec<Slot>) = slots.iter().copied().partition(is_measure);
    // Categories are ranked by the first measure, so the one that is sorted by goes first.
    let sorted_by = reading.cues_of(&["sort"]).find_map(|cue| reading.link_after(cue.span.end)).map(|link| link.term);
    measures.sort_by_key(|slot| sorted_by.is_none() || slot.term != sorted_by);
    let mut valid = |placement: &Placement| is_valid(reading, draft, mark, placement) && visit(placement);
    let whole = groups.is_empty().then(Slot::default);
    let mut side_by_side = Placement {
        slots: [whole, measures.first().copied(), None, None, None],
        beside: measures.iter().skip(1).copied().collect(),
        log: Vec::new(),
    };
    slots.len() > 1 && assign(&slots, &mut Placement::default(), &mut valid)
        || (measures.len() > 1 || slots.len() == 1) && assign(&groups, &mut side_by_side, &mut valid)
}

pub(crate) fn can_draw(reading: &Reading, draft: &Draft, mark: Mark) -> bool {
    each_valid(reading, draft, mark, |_| true)
}

fn candidate(reading: &Reading, mark: Mark, mut placement: Placement) -> Candidate {
    let start = |slot: Slot| slot.term.and_then(|term| reading.best_link(term)).map(|link| link.span.start);
    let used = hash!(
        "channels",
        placement.slots.iter().fold(0usize, |bits, slot| bits * 2 + usize::from(slot.is_some())),
        placement.beside.len()
    );
    let mut features = vec![hash!(used, mark)];
    features.extend(reading.crossed(used));
    for (place, slot) in Place::ALL
        .into_iter()
        .filter_map(|place| Some((place, placement.at(place).filter(|slot| slot.term.is_some())?)))
    {
        let (name, is_scatter) = (place.name(), mark == Mark::Point);
        let peers = || {
            placement.all().filter(|other| {
                *other != slot && other.aggregate().is_some() == slot.aggregate().is_some() && other.term.is_some()
            })
        };
        let earlier = peers().filter(|&other| start(other) < start(slot)).count();
        let larger = peers().filter(|&other| reading.groups(other) > reading.groups(slot)).count();
        features.extend([
            hash!("place", name, reading.kind(slot), mark),
            hash!("place size", name, reading.size(slot), is_scatter),
            hash!("place order", name, earlier, peers().count(), is_scatter),
            hash!("place rank", name, larger, peers().count(), is_scatter),
        ]);
        features.extend(reading.surroundings(slot.term, hash!("place", name, is_scatter)));
    }
    if let (Some(x), Some(color)) = (placement.at(Place::X), placement.at(Place::Color).or(placement.at(Place::Facet)))
    {
        let ratio =
            bucket(reading.groups(x) as f32 / reading.groups(color).max(1) as f32, &[0.3, 0.7, 0.99, 1.01, 1.5, 3.0]);
        features.extend([hash!("pair", reading.kind(x), reading.kind(color), mark), hash!("pair ratio", ratio, mark)]);
    }
    // "Colour by origin" also holds where origin is already on an axis.
    let asked = reading.demands.places.iter().find(|(place, _)| *place == Place::Color).map(|&(_, term)| term);
    let repeated = [placement.at(Place::X), placement.at(Place::Facet)]
        .into_iter()
        .flatten()
        .find(|slot| asked.is_some() && slot.term == asked && slot.aggregate().is_none());
    if placement.at(Place::Color).is_none()
        && placement.beside.is_empty()
        && mark != Mark::Arc
        && repeated.is_some()
        && (mark != Mark::Line && mark != Mark::Area || placement.at(Place::X) != repeated)
    {
        placement.slots[Place::Color as usize] = repeated;
        features.push(hash!(
            "repeated colour",
            placement.at(Place::X) == repeated,
            placement.at(Place::Facet).is_some()
        ));
    }
    let is_histogram = placement.at(Place::X).is_some_and(|x| matches!(x.how, How::Bin(_)));
    placement.log = reading
        .demands
        .log
        .iter()
        .map(|&axis| if matches!(mark, Mark::Bar | Mark::Boxplot) || is_histogram { Axis::Y } else { axis })
        .filter(|_| !matches!(mark, Mark::Arc | Mark::Rect))
        .collect();
    placement.log.dedup();
    Candidate { decision: Decision::Encoding(placement), features }
}

pub(super) fn options(reading: &Reading, draft: &Draft) -> Vec<Candidate> {
    let mut candidates = Vec::new();
    each_valid(reading, draft, draft.form.mark, |placement| {
        candidates.push(candidate(reading, draft.form.mark, placement.clone()));
        false
    });
    candidates
}

//! Step 4: the kind of chart.

use chart::{BarLayout, Mark, Orientation};

use super::{Candidate, encoding};
use crate::Draft;
use crate::features::hash;
use crate::reading::Reading;
use crate::step::{Decision, Form, How, Place};

pub(super) fn options(reading: &Reading, draft: &Draft) -> Vec<Candidate> {
    let (slots, demands) = (draft.slots(), &reading.demands);
    let aggregate = slots.iter().find_map(|slot| slot.aggregate());
    let groups = || slots.iter().filter(|slot| slot.aggregate().is_none());
    let is_share = slots.iter().any(|slot| matches!(slot.how, How::Share(_)));
    let is_category_on_y = demands
        .places
        .iter()
        .any(|&(place, term)| place == Place::Y && aggregate.is_some() && groups().any(|slot| slot.term == Some(term)));
    let candidate = |mark: Mark| {
        let mut features = vec![
            hash!("mark", mark),
            hash!("mark of", mark, reading.signature(slots.iter().copied())),
            hash!("mark with", mark, aggregate, groups().count()),
        ];
        features.extend(groups().map(|&slot| hash!("mark over", mark, reading.kind(slot), aggregate.is_some())));
        features.extend(groups().map(|&slot| hash!("mark size", mark, reading.size(slot), reading.kind(slot))));
        features.extend(groups().flat_map(|slot| reading.surroundings(slot.term, hash!(mark)).into_iter().take(2)));
        features.extend(reading.crossed(hash!(mark)));
        let stacks = matches!(mark, Mark::Bar | Mark::Area);
        let layout = if is_share && groups().count() > 1 && demands.layout != Some(BarLayout::Grouped) {
            Some(BarLayout::Normalized)
        } else {
            demands.layout
        };
        let orientation = demands
            .orientation
            .or(is_category_on_y.then_some(Orientation::Horizontal))
            .filter(|_| matches!(mark, Mark::Bar | Mark::Boxplot | Mark::Point));
        Candidate { decision: Decision::Mark(Form { mark, layout: layout.filter(|_| stacks), orientation }), features }
    };
    Mark::ALL.into_iter().filter(|&mark| encoding::can_draw(reading, draft, mark)).map(candidate).collect()
}

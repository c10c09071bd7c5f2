//! The comparisons that a reader might make of bars. Their number is bounded, however many bars there are.

use std::cmp::Ordering;

use indexmap::IndexMap;

use crate::comparison::ELEMENTS;
use crate::{Claim, Degree, Pace, Scope, Sheet, Way};

/// Comparisons are made among so many of the largest groups, and of the elements that stand out in them.
const MOST_GROUPS: usize = 4;
const MOST_ELEMENTS: usize = 7;

/// The bars of one colour and panel: each one's place in the sheet, from the highest down.
pub(super) struct Group {
    pub scope: Scope,
    pub cells: Vec<usize>,
}

/// The largest groups of comparable cells.
pub(super) fn groups(sheet: &Sheet) -> Vec<Group> {
    let dimensions: Vec<usize> =
        sheet.open(&Scope::default()).filter(|&at| at != ELEMENTS && !sheet.dimensions[at].is_anonymous).collect();
    let mut all = IndexMap::<Vec<u32>, Vec<usize>, foldhash::fast::RandomState>::default();
    for (at, cell) in sheet.cells.iter().enumerate().filter(|(_, cell)| !cell.is_incomparable) {
        all.entry(dimensions.iter().map(|&dimension| cell.labels[dimension]).collect()).or_default().push(at);
    }
    let mut sized: Vec<_> = all
        .into_iter()
        .map(|(labels, cells)| (cells.iter().map(|&at| sheet.cells[at].sum.abs()).sum::<f64>(), labels, cells))
        .collect();
    sized.sort_by(|a, b| b.0.total_cmp(&a.0));
    let group = |(_, labels, mut cells): (f64, Vec<u32>, Vec<usize>)| {
        cells.sort_by(|&a, &b| sheet.cells[b].sum.total_cmp(&sheet.cells[a].sum));
        Group {
            scope: Scope {
                labels: dimensions.iter().zip(labels).map(|(&dimension, label)| (dimension, vec![label])).collect(),
                reduce: None,
            },
            cells,
        }
    };
    sized.into_iter().take(MOST_GROUPS).map(group).collect()
}

/// The claim that the higher of two is higher, or that they are the same.
pub(super) fn compared((one, a): (Scope, f64), (other, b): (Scope, f64)) -> Claim {
    match a.total_cmp(&b) {
        Ordering::Less => Claim::compare(other, one, Ordering::Greater),
        order => Claim::compare(one, other, order),
    }
}

/// The one dimension in which two groups differ.
pub(super) fn difference(one: &Group, other: &Group) -> Option<usize> {
    let mut differing = one.scope.labels.iter().zip(&other.scope.labels).filter(|(a, b)| a != b).map(|(a, _)| a.0);
    differing.next().filter(|_| differing.next().is_none())
}

fn pairs<T: Copy>(items: &[T]) -> impl Iterator<Item = [T; 2]> {
    items.iter().enumerate().flat_map(|(at, &one)| items[at + 1..].iter().map(move |&other| [one, other]))
}

/// The claims that the first and the last of a dimension's labels are the highest and the lowest.
pub(super) fn extremes(sheet: &Sheet, scope: &Scope, dimension: usize) -> Vec<Claim> {
    let mut values = sheet.values_along(scope, dimension);
    values.sort_by(|a, b| b.1.total_cmp(&a.1));
    let [(top, _), .., (bottom, _)] = values[..] else { return Vec::new() };
    let ends = [(top, true), (bottom, false)]
        .map(|(label, from_top)| Claim::rank(scope.clone(), dimension, label, 0, from_top));
    ends.into_iter().take(values.len() - 1).collect()
}

struct Focus<'a> {
    sheet: &'a Sheet,
    elements: Vec<u32>,
    claims: Vec<Claim>,
}

impl Focus<'_> {
    /// A group's bar at each element in focus, if it has one.
    fn bars(&self, group: &Group) -> Vec<Option<(Scope, f64)>> {
        let cell = |element: u32| {
            group.cells.iter().map(|&at| &self.sheet.cells[at]).find(|cell| cell.labels[ELEMENTS] == element)
        };
        self.elements
            .iter()
            .map(|&element| Some((group.scope.with(ELEMENTS, &[element]), cell(element)?.sum)))
            .collect()
    }

    fn within(&mut self, group: &Group) {
        let (bars, scope) = (self.bars(group), &group.scope);
        let present: Vec<&(Scope, f64)> = bars.iter().flatten().collect();
        self.claims.extend(pairs(&present).map(|[a, b]| compared(a.clone(), b.clone())));
        if group.cells.len() < 3 {
            return;
        }
        self.claims.extend(extremes(self.sheet, scope, ELEMENTS));
        let (label, value) = (
            |place: usize| self.sheet.cells[group.cells[place]].labels[ELEMENTS],
            |place: usize| self.sheet.cells[group.cells[place]].sum,
        );
        let order = &self.sheet.dimensions[ELEMENTS].order;
        let at = |wanted: &u32| (0..group.cells.len()).find(|&place| label(place) == *wanted);
        if let Some((first, last)) = order
            .iter()
            .find_map(at)
            .zip(order.iter().rev().find_map(at))
            .filter(|_| self.sheet.dimensions[ELEMENTS].is_time())
        {
            let way = if value(last) > value(first) { Way::Up } else { Way::Down };
            self.claims.push(Claim::Trend {
                scope: scope.clone(),
                dimension: ELEMENTS,
                way,
                pace: Pace::Overall,
                degree: Degree::Any,
            });
        }
        self.claims.push(Claim::All(
            (0..3).map(|place| Claim::rank(scope.clone(), ELEMENTS, label(place), place, true)).collect(),
        ));
        if group.cells.len() > 3 {
            self.claims.push(Claim::Rank {
                scope: scope.clone(),
                dimension: ELEMENTS,
                labels: vec![label(0), label(1)],
                place: 0,
                from_top: true,
                degree: Degree::Any,
            });
        }
    }

    fn between(&mut self, one: &Group, other: &Group) {
        let (ones, others, places) = (self.bars(one), self.bars(other), Vec::from_iter(0..self.elements.len()));
        let compare = |a: usize, b: usize| Some(compared(ones[a].clone()?, others[b].clone()?));
        let order = |a: &Option<(Scope, f64)>, b: &Option<(Scope, f64)>| Some(a.as_ref()?.1.total_cmp(&b.as_ref()?.1));
        let leading =
            |order: Ordering| compared((one.scope.clone(), f64::from(order as i8)), (other.scope.clone(), 0.0));
        self.claims.extend(places.iter().flat_map(|&a| places.iter().filter_map(move |&b| compare(a, b))));
        for [a, b] in pairs(&places[..places.len().min(4)]) {
            let (elements, both) = ([self.elements[a], self.elements[b]], |parts: [Option<Claim>; 2]| {
                parts.into_iter().collect::<Option<_>>().map(Claim::All)
            });
            self.claims.extend(match order(&ones[a], &others[a]) {
                Some(same) if Some(same) == order(&ones[b], &others[b]) && places.len() == 2 => None,
                Some(same) if Some(same) == order(&ones[b], &others[b]) => Some(Claim::Every(
                    ELEMENTS,
                    Vec::from_iter([elements[0].min(elements[1]), elements[0].max(elements[1])]),
                    leading(same).into(),
                )),
                _ => both([compare(a, a), compare(b, b)]),
            });
            self.claims.extend(both([compare(a, b), compare(b, a)]));
            let inside = |bars: &[Option<(Scope, f64)>]| Some(compared(bars[a].clone()?, bars[b].clone()?));
            self.claims.extend(match (order(&ones[a], &ones[b]), difference(one, other)) {
                (Some(same), Some(dimension)) if Some(same) == order(&others[a], &others[b]) => {
                    let side = |element: u32| one.scope.without(dimension).with(ELEMENTS, &[element]);
                    let mut labels: Vec<u32> = [one, other]
                        .iter()
                        .flat_map(|group| group.scope.get(dimension).unwrap_or_default())
                        .copied()
                        .collect();
                    labels.sort_unstable();
                    Some(Claim::Every(
                        dimension,
                        labels,
                        compared((side(elements[0]), f64::from(same as i8)), (side(elements[1]), 0.0)).into(),
                    ))
                }
                _ => both([inside(&ones), inside(&others)]),
            });
        }
        if self.elements.len() < 2 {
            return;
        }
        let orders: Vec<Option<Ordering>> = ones.iter().zip(&others).map(|(a, b)| order(a, b)).collect();
        if let Some(same) = orders[0].filter(|_| orders.iter().all(|order| *order == orders[0])) {
            self.claims.push(Claim::Every(ELEMENTS, Vec::new(), leading(same).into()));
        }
        let whole = |group: &Group| {
            Some(self.sheet.together(&group.scope)).and_then(|scope| Some((scope.clone(), self.sheet.value(&scope)?)))
        };
        self.claims.extend(whole(one).zip(whole(other)).map(|(a, b)| compared(a, b)));
        let top = |group: &Group| &self.sheet.cells[group.cells[0]];
        let [higher, lower] = if top(one).sum > top(other).sum { [one, other] } else { [other, one] };
        let bar = higher.scope.with(ELEMENTS, &[top(higher).labels[ELEMENTS]]);
        self.claims.push(Claim::Every(
            ELEMENTS,
            Vec::new(),
            Claim::compare(bar, lower.scope.clone(), Ordering::Greater).into(),
        ));
    }
}

/// Claims that are true as far as the cells in focus go, and those cells.
pub(super) fn candidates(sheet: &Sheet) -> (Vec<Claim>, Vec<usize>) {
    let groups = groups(sheet);
    // Each group's highest bar, then each one's lowest, then each one's second highest, and so on.
    let standing_out = (0..MOST_ELEMENTS).flat_map(|turn| {
        groups.iter().filter_map(
            move |group| if turn == 1 { group.cells.last() } else { group.cells.get(turn.saturating_sub(1)) },
        )
    });
    let elements: indexmap::IndexSet<u32> = standing_out.map(|&at| sheet.cells[at].labels[ELEMENTS]).collect();
    let mut focus = Focus { sheet, elements: elements.into_iter().take(MOST_ELEMENTS).collect(), claims: Vec::new() };
    groups.iter().for_each(|group| focus.within(group));
    groups.iter().skip(1).for_each(|other| focus.between(&groups[0], other));
    if groups.len() > 1 {
        let whole = sheet.together(&Scope::default());
        focus.claims.extend(extremes(sheet, &whole, ELEMENTS).into_iter().filter(|_| sheet.measures.len() == 1));
        for dimension in groups[0]
            .scope
            .labels
            .iter()
            .map(|(dimension, _)| *dimension)
            .filter(|&dimension| sheet.dimensions[dimension].labels.len() > 2)
        {
            let settings = focus
                .elements
                .iter()
                .take(3)
                .map(|&element| groups[0].scope.without(dimension).with(ELEMENTS, &[element]));
            focus.claims.extend(Vec::from_iter(
                settings.chain([whole.clone()]).flat_map(|scope| extremes(sheet, &scope, dimension)),
            ));
        }
    }
    let mut among: Vec<usize> = groups
        .iter()
        .flat_map(|group| &group.cells)
        .copied()
        .filter(|&at| focus.elements.contains(&sheet.cells[at].labels[ELEMENTS]))
        .collect();
    among.sort_unstable();
    (focus.claims, among)
}

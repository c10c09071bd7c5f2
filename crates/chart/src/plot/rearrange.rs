//! The same bars in another layout, grouping or order, and with some of them emphasised.

use foldhash::HashMap;
use table::{Aggregate, Value};

use super::{Channel, Datum, Plot};
use crate::{Axis, BarLayout, Field, Mark, Order, Orientation, Sort};

/// The opacity of the bars that a message is not about.
const MUTED: f64 = 0.3;

/// The four layouts of bars in groups that Xiong and others (2021) compared.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Arrangement {
    /// A panel for each group, side by side.
    Adjacent,
    /// One panel, in which the groups' bars stand together at each element.
    Overlaid,
    /// One panel, in which they stand on each other.
    Stacked,
    /// A panel for each group, one above the other.
    Vertical,
}

impl Arrangement {
    /// All four, with their names.
    pub const ALL: [(&str, Self); 4] = [
        ("adjacent", Self::Adjacent),
        ("overlaid", Self::Overlaid),
        ("stacked", Self::Stacked),
        ("vertical", Self::Vertical),
    ];

    /// Its name.
    pub fn name(self) -> &'static str {
        Self::ALL[self as usize].0
    }
}

impl Plot {
    /// Whether colour tells series apart, and does not only repeat x or the facets.
    pub fn has_series(&self) -> bool {
        let differs = |pick: fn(&Datum) -> &Value| self.rows().iter().any(|datum| datum.color != *pick(datum));
        self.channels.color.as_ref().is_some_and(|color| color.domain.is_some())
            && differs(|datum| &datum.x)
            && differs(|datum| &datum.facet)
    }

    /// The layout of its bars, if they are in groups of one kind.
    pub fn arrangement(&self) -> Option<Arrangement> {
        match (self.has_series(), &self.channels.facet) {
            _ if self.mark() != Mark::Bar => None,
            (true, None) => {
                Some(if self.layout() == BarLayout::Grouped { Arrangement::Overlaid } else { Arrangement::Stacked })
            }
            (false, Some(_)) => {
                Some(if self.chart.style.columns == Some(1) { Arrangement::Vertical } else { Arrangement::Adjacent })
            }
            _ => None,
        }
    }

    /// Whether it is plain bars on categories, which can be moved without the table.
    fn is_movable(&self) -> bool {
        let is_plain = |datum: &Datum| datum.span.is_none() && datum.share.is_none();
        self.mark() == Mark::Bar
            && self.layers.len() == 1
            && self.channels.x.domain.is_some()
            && self.rows().iter().all(is_plain)
    }

    fn sort_rows(&mut self) {
        let [facets, xs, colors] = [self.channels.facet.as_ref(), Some(&self.channels.x), self.channels.color.as_ref()]
            .map(|one| one.map(Channel::places).unwrap_or_default());
        self.layers[0].sort_by_key(|datum| {
            [facets.get(&datum.facet), xs.get(&datum.x), colors.get(&datum.color)].map(Option::<&usize>::copied)
        });
        self.origin.iter_mut().for_each(|origin| origin.rows.clear());
    }

    /// The same bars in a layout and, with `swaps`, with groups and elements changing places. There is none if the
    /// bars are not in groups of one kind, if there would be too many panels or colours, or if means would be stacked.
    pub fn rearranged(&self, arrangement: Arrangement, swaps: bool) -> Option<Self> {
        self.arrangement().filter(|_| self.is_movable())?;
        let (mut plot, encoding) = (self.clone(), &self.chart.layers[0].encoding);
        let (group, field) = if self.has_series() {
            (&self.channels.color, &encoding.color)
        } else {
            (&self.channels.facet, &self.chart.facet)
        };
        let mut roles: [(Channel, Option<Field>); 2] =
            [(self.channels.x.clone(), Some(encoding.x.clone())), (group.clone()?, field.clone())];
        if swaps {
            roles.reverse();
            (plot.chart.sort, plot.chart.style.x_label, plot.partial) = (None, None, Vec::new());
        }
        if swaps || !self.has_series() {
            plot.chart.style.colors.clear();
        }
        let [(element, x), (group, field)] = roles;
        let (groups, has_panels) =
            (group.domain.as_ref()?.len(), matches!(arrangement, Arrangement::Adjacent | Arrangement::Vertical));
        let adds_up = matches!(encoding.y.aggregate, None | Some(Aggregate::Sum | Aggregate::Count))
            && !self.chart.is_ratio(&encoding.y)
            && encoding.beside.is_empty();
        let is_stacked = arrangement == Arrangement::Stacked;
        if groups > scene::palette::PALETTE.len()
            || is_stacked && (!adds_up || self.is_log(Axis::Y))
            || swaps && !self.partial.is_empty()
        {
            return None;
        }
        for datum in &mut plot.layers[0] {
            let mut values = [datum.x.clone(), if self.has_series() { &datum.color } else { &datum.facet }.clone()];
            if swaps {
                values.reverse();
            }
            [datum.x, datum.color] = values;
            (datum.facet, datum.fill) = (if has_panels { datum.color.clone() } else { Value::Null }, None);
        }
        let layer = &mut plot.chart.layers[0];
        (layer.encoding.x, layer.encoding.color, layer.finish) =
            (x.unwrap_or_default(), field.clone(), Default::default());
        layer.layout = Some(if is_stacked { BarLayout::Stacked } else { BarLayout::Grouped });
        plot.chart.facet = field.filter(|_| has_panels);
        plot.chart.style.columns = has_panels.then_some(if arrangement == Arrangement::Vertical { 1 } else { groups });
        plot.chart.style.orientation =
            plot.chart.style.orientation.or((element.domain.as_ref()?.len() <= 8).then_some(Orientation::Vertical));
        if is_stacked != (self.arrangement() == Some(Arrangement::Stacked)) {
            plot.channels.y.limits[1] = None;
        }
        (plot.channels.x, plot.channels.facet, plot.channels.color) =
            (element, has_panels.then(|| group.clone()), Some(group));
        plot.sort_rows();
        Some(plot)
    }

    /// The same bars with their categories ranked by size. There is none if the categories have an order of their own.
    pub fn ranked(&self, order: Order) -> Option<Self> {
        let mut plot = Some(self).filter(|plot| plot.is_movable() && !plot.channels.x.is_ordered())?.clone();
        let mut sizes = HashMap::<&Value, f64>::default();
        self.rows().iter().for_each(|datum| *sizes.entry(&datum.x).or_default() += datum.drawn().unwrap_or(0.0));
        let size = |value: &Value| sizes.get(value).unwrap_or(&0.0) * if order == Order::Desc { -1.0 } else { 1.0 };
        plot.channels.x.domain.as_mut()?.sort_by(|a, b| size(a).total_cmp(&size(b)));
        // A limit keeps the ends that it chose when the chart is plotted again.
        plot.chart.sort =
            self.chart.sort.filter(|sort| sort.limit.is_some()).or(Some(Sort { by: Axis::Y, order, limit: None }));
        plot.sort_rows();
        Some(plot)
    }

    /// The same plot with all rows but some faded.
    pub fn emphasised(mut self, is_wanted: impl Fn(usize) -> bool) -> Self {
        if matches!(self.mark(), Mark::Bar | Mark::Arc | Mark::Point | Mark::Rect) {
            self.layers[0]
                .iter_mut()
                .enumerate()
                .for_each(|(at, datum)| datum.opacity = (!is_wanted(at)).then_some(MUTED));
        }
        self
    }
}

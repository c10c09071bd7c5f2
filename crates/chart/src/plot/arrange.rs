//! Decides which channels are categories, puts those in order, and keeps them to a number that can be read.

use foldhash::{HashMap, HashSet};
use indexmap::IndexMap;
use scene::palette::PALETTE;
use table::{Kind, Storage, Value};

use super::{Channel, Datum, Plot};
use crate::format::grouped;
use crate::{Axis, BarLayout, Mark, Order, Sort};

/// Up to this many categories are all shown, so that the states of a country fit. Beyond it, `SHOWN` of them are.
const MOST_CATEGORIES: usize = 60;
const SHOWN: usize = 40;
/// The most that a top N can ask for.
pub(super) const MOST_ASKED_FOR: usize = 500;
const MOST_THIN_BARS: usize = 2000;
const MOST_SLICES: usize = 10;
const MOST_FACETS: usize = 16;

type Pick = fn(&Datum) -> &Value;

impl Plot {
    /// The values on a channel in their own order, each with the size of its marks.
    fn weighed(&self, pick: Pick, channel: &Channel) -> Vec<(Value, f64)> {
        let (mark, is_additive) = (self.mark(), self.chart.is_additive(self.chart.layers[0].measure()));
        let mut sums = IndexMap::<&Value, (f64, f64), foldhash::fast::RandomState>::default();
        // Measures that stand side by side do not add up, so the first alone is weighed.
        let first = self
            .channels
            .color
            .as_ref()
            .filter(|color| color.names_measures && !channel.names_measures)
            .and_then(|color| color.order.first());
        for datum in self.rows() {
            if first.is_some_and(|first| datum.color != *first) {
                sums.entry(pick(datum)).or_default();
                continue;
            }
            let size = if mark == Mark::Rect { datum.color.number() } else { datum.y.number().or(datum.x.number()) };
            let (sum, count) = sums.entry(pick(datum)).or_default();
            (*sum, *count) = (*sum + size.unwrap_or(1.0), *count + 1.0);
        }
        let rank: HashMap<&Value, usize> = channel.order.iter().zip(0..).collect();
        sums.sort_unstable_by(|a, _, b, _| {
            rank.get(a).unwrap_or(&usize::MAX).cmp(rank.get(b).unwrap_or(&usize::MAX)).then_with(|| a.cmp(b))
        });
        sums.into_iter()
            .map(|(value, (sum, count))| (value.clone(), if is_additive { sum } else { sum / count.max(1.0) }))
            .collect()
    }

    fn keep(&mut self, pick: Pick, domain: &[Value]) {
        let kept: HashSet<&Value> = domain.iter().collect();
        self.layers.iter_mut().for_each(|rows| rows.retain(|datum| kept.contains(pick(datum))));
    }

    /// Adds up the rows outside a domain as one more category.
    fn merge_rest(&mut self, pick: fn(&mut Datum) -> &mut Value, domain: &mut Vec<Value>, others: usize) {
        let other = Value::from(format!("{} others", grouped(&others.to_string())).as_str());
        for rows in &mut self.layers {
            let mut merged = IndexMap::<_, Datum>::new();
            for mut datum in rows.drain(..) {
                if !domain.contains(pick(&mut datum)) {
                    *pick(&mut datum) = other.clone();
                }
                let place = (datum.x.clone(), datum.color.clone(), datum.facet.clone());
                let add = |sum: &mut Datum| {
                    sum.y = (sum.y.number().unwrap_or(0.0) + datum.y.number().unwrap_or(0.0)).into();
                    (sum.count, sum.share) = (sum.count + datum.count, sum.share.zip(datum.share).map(|(a, b)| a + b));
                };
                merged.entry(place).and_modify(add).or_insert(datum);
            }
            rows.extend(merged.into_values());
        }
        domain.push(other);
        self.merged = true;
    }

    fn note_cut(&mut self, which: &str, shown: usize, all: usize, channel: &Channel) {
        let name = crate::Name::of(&channel.title).phrase;
        self.notes.push(format!("Showing the {shown} {which} of {} values of {name}.", grouped(&all.to_string())));
    }

    /// The categories of a position channel, or none if it is better drawn on a continuous scale.
    fn position_domain(&mut self, pick: Pick, channel: &Channel, sort: Option<Sort>) -> Option<Vec<Value>> {
        let mark = self.mark();
        let has_bands = matches!(mark, Mark::Bar | Mark::Arc | Mark::Rect | Mark::Boxplot);
        let is_label = channel.storage == Storage::Text
            || channel.kind == Kind::Ordinal
            || channel.kind == Kind::Nominal && mark != Mark::Point;
        let is_ranked = mark == Mark::Arc
            || sort.is_some_and(|sort| sort.by == Axis::Y || sort.limit.is_some()) && mark != Mark::Point;
        if !is_label && !is_ranked && (!has_bands || channel.step.is_some() && mark != Mark::Boxplot) {
            return None;
        }
        let mut values = self.weighed(pick, channel);
        let all = values.len();
        let is_long = all > MOST_CATEGORIES && !is_ranked && channel.storage != Storage::Text;
        if is_long && (!has_bands || channel.kind != Kind::Nominal && all <= MOST_THIN_BARS) {
            return None;
        }
        let most = if channel.kind == Kind::Ordinal { MOST_ASKED_FOR } else { MOST_CATEGORIES };
        let by_size = !channel.is_ordered() && !matches!(mark, Mark::Line | Mark::Area | Mark::Rect)
            || all > most
            || mark == Mark::Arc && all > MOST_SLICES;
        let Sort { by, order, limit } = sort.unwrap_or(match by_size {
            true => Sort { by: Axis::Y, order: Order::Desc, limit: None },
            false => Sort { by: Axis::X, order: Order::Asc, limit: None },
        });
        match (by, order) {
            (Axis::X, Order::Asc) => {}
            (Axis::X, Order::Desc) => values.reverse(),
            (Axis::Y, Order::Asc) => values.sort_by(|a, b| a.1.total_cmp(&b.1)),
            (Axis::Y, Order::Desc) => values.sort_by(|a, b| b.1.total_cmp(&a.1)),
        }
        let shown = limit.unwrap_or(if all > most { SHOWN } else { all }).clamp(1, MOST_ASKED_FOR).min(all);
        let mut domain: Vec<Value> = values.iter().take(shown).map(|(value, _)| value.clone()).collect();
        if mark == Mark::Arc && all > limit.map_or(MOST_SLICES, |_| shown) {
            // A pie must stay a whole, so its small slices become one.
            if limit.is_none() {
                let mut largest = values.clone();
                largest.sort_by(|a, b| b.1.total_cmp(&a.1));
                largest.truncate(MOST_SLICES - 1);
                domain = values.into_iter().filter(|value| largest.contains(value)).map(|(value, _)| value).collect();
            }
            let others = all - domain.len();
            self.merge_rest(|datum| &mut datum.x, &mut domain, others);
        } else if shown < all {
            let which = if by == Axis::Y { ["smallest", "largest"] } else { ["first", "last"] };
            self.note_cut(which[usize::from(order == Order::Desc)], shown, all + self.passed_over, channel);
            if by == Axis::Y && values[shown - 1].1 == values[shown].1 && limit.is_some() {
                self.notes.push("Others tie with the last one shown.".into());
            }
            self.keep(pick, &domain);
        } else if by == Axis::X && mark != Mark::Arc {
            domain = with_gaps(domain, channel);
        }
        Some(domain)
    }

    /// The series, in the order of the legend. Those that matter most come first, since only the first get a colour.
    fn color_domain(&mut self, channel: &Channel, top: Option<Sort>) -> Option<Vec<Value>> {
        let mark = self.mark();
        let mut values = self.weighed(|datum| &datum.color, channel);
        let all = values.len();
        let is_measure = mark == Mark::Rect
            || self.chart.layers[0].encoding.color.as_ref().is_some_and(|field| field.aggregate.is_some());
        if is_measure
            || mark == Mark::Point
                && channel.kind != Kind::Nominal
                && channel.storage != Storage::Text
                && all > PALETTE.len()
        {
            return None;
        }
        let stacks = self.layout() != BarLayout::Grouped;
        let most = match mark {
            Mark::Point => MOST_ASKED_FOR,
            Mark::Line => 100,
            _ if stacks || self.rows().len() <= MOST_CATEGORIES => 30,
            _ if channel.is_ordered() => 12,
            _ => PALETTE.len(),
        };
        if mark == Mark::Point && all > PALETTE.len() {
            let mut counts = HashMap::<&Value, f64>::default();
            self.rows().iter().for_each(|datum| *counts.entry(&datum.color).or_default() += datum.count as f64);
            values.iter_mut().for_each(|(value, weight)| *weight = counts[&*value]);
        }
        let own_order: HashMap<Value, usize> = values.iter().map(|(value, _)| value.clone()).zip(0..).collect();
        if top.is_some() || all > most || !channel.is_ordered() && all > PALETTE.len() {
            let sign = if top.is_some_and(|sort| sort.order == Order::Asc) { 1.0 } else { -1.0 };
            values.sort_by(|a, b| (sign * a.1).total_cmp(&(sign * b.1)));
        }
        let merges = top.is_none() && all > most && stacks && self.chart.is_additive(&self.chart.layers[0].encoding.y);
        let shown = top
            .and_then(|sort| sort.limit)
            .unwrap_or(if merges { PALETTE.len() - 1 } else { most })
            .min(MOST_ASKED_FOR);
        let mut domain: Vec<Value> = values.into_iter().take(shown).map(|(value, _)| value).collect();
        if channel.is_ordered() {
            domain.sort_by_key(|value| own_order[value]);
        }
        if merges {
            self.merge_rest(|datum| &mut datum.color, &mut domain, all - shown);
        } else if shown < all && (mark != Mark::Point || top.is_some()) {
            self.note_cut(
                if top.is_some_and(|sort| sort.order == Order::Asc) { "smallest" } else { "largest" },
                shown,
                all,
                channel,
            );
            self.keep(|datum| &datum.color, &domain);
        }
        Some(domain)
    }

    fn facet_domain(&mut self, channel: &Channel) -> Vec<Value> {
        let values = self.weighed(|datum| &datum.facet, channel);
        let mut largest = values.clone();
        largest.sort_by(|a, b| b.1.total_cmp(&a.1));
        largest.truncate(MOST_FACETS);
        let domain: Vec<Value> =
            values.iter().filter(|value| largest.contains(value)).map(|(value, _)| value.clone()).collect();
        if domain.len() < values.len() {
            self.note_cut("largest", domain.len(), values.len(), channel);
            self.keep(|datum| &datum.facet, &domain);
        }
        domain
    }

    pub(super) fn arrange(&mut self) {
        let (mark, mut channels) = (self.mark(), self.channels.clone());
        let x_is_timeline = channels.x.kind == Kind::Temporal || matches!(mark, Mark::Line | Mark::Area);
        let has_series = channels.color.as_ref().is_some_and(|color| color.kind == Kind::Nominal);
        let top_series =
            self.chart.sort.filter(|sort| sort.limit.is_some() && sort.by == Axis::Y && x_is_timeline && has_series);
        let sort = self.chart.sort.filter(|_| top_series.is_none());
        if let Some(facet) = &mut channels.facet {
            facet.domain = Some(self.facet_domain(facet));
        }
        channels.x.domain = self.position_domain(|datum| &datum.x, &channels.x, sort);
        if mark == Mark::Rect || channels.y.storage == Storage::Text {
            channels.y.domain = self.position_domain(|datum| &datum.y, &channels.y, None);
        }
        if let Some(Sort { by, order, limit: Some(limit) }) = sort.filter(|_| channels.x.domain.is_none()) {
            let rows = &mut self.layers[0];
            let key = |datum: &Datum| if by == Axis::X { datum.x.clone() } else { datum.y.clone() };
            rows.sort_by(|a, b| if order == Order::Asc { key(a).cmp(&key(b)) } else { key(b).cmp(&key(a)) });
            rows.truncate(limit);
        }
        if let Some(color) = &mut channels.color {
            color.domain = self.color_domain(color, top_series);
        }

        let (xs, ys) = (channels.x.places(), channels.y.places());
        let [facets, colors] =
            [&channels.facet, &channels.color].map(|one| one.as_ref().map(Channel::places).unwrap_or_default());
        let is_raw_scatter = mark == Mark::Point && self.rows().iter().all(|datum| datum.count == 1) && !self.dense;
        for rows in &mut self.layers {
            rows.retain(|datum| channels.x.domain.is_none() || xs.contains_key(&datum.x));
            // A few rows may be all that is left of millions, and a plot is kept for long.
            rows.shrink_to_fit();
            if !is_raw_scatter {
                rows.sort_by_cached_key(|datum| {
                    let x = xs.get(&datum.x).ok_or_else(|| datum.x.clone()).copied();
                    (
                        facets.get(&datum.facet).copied(),
                        x,
                        ys.get(&datum.y).copied(),
                        colors.get(&datum.color).copied(),
                        datum.y.clone(),
                    )
                });
            }
        }
        self.channels = channels;
        if self.rows().is_empty() {
            self.notes.push("No rows match.".into());
        }
    }
}

/// Periods with an empty place for each one that is missing between them, so that time runs evenly.
fn with_gaps(domain: Vec<Value>, channel: &Channel) -> Vec<Value> {
    let (Some(first), Some(last)) = (domain.iter().min(), domain.iter().max()) else { return domain };
    // Every fifth year is a rhythm, not four gaps.
    let gaps = domain.windows(2).filter_map(|pair| Some((pair[1].number()? - pair[0].number()?).abs()));
    let stride = gaps.fold(f64::INFINITY, f64::min);
    let next = |value: &Value| match (value, channel.period) {
        (Value::Time(time), Some(period)) => {
            Some(Value::Time(period.offset(*time, (stride / period.length()).round().max(1.0) as i64)))
        }
        (Value::Number(year), _) if channel.kind == Kind::Temporal => Some((year + stride).into()),
        _ => None,
    };
    let mut even: Vec<Value> = std::iter::successors(Some(first.clone()), next)
        .take_while(|value| value <= last)
        .take(MOST_ASKED_FOR)
        .collect();
    if even.len() > domain.len() * 4 || domain.iter().any(|value| even.binary_search(value).is_err()) {
        return domain;
    }
    if domain[0] != *first {
        even.reverse();
    }
    even
}

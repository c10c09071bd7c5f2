//! Turns one layer into queries, and their answers into rows.

mod bins;
mod periods;

use std::borrow::Cow;

use table::{Aggregate, Bins, Formula, Key, Measure, Profile, Query, Storage, Table, TimeUnit, Value};

use super::arrange::MOST_ASKED_FOR;
use super::{Channel, Channels, Datum, Plot};
use crate::error::invalid;
use crate::format::{self, counted};
use crate::naming::{cyclic_name, series};
use crate::{Axis, Chart, Field, Layer, Mark, Result};

/// More rows than this are not drawn one by one.
const MOST_MARKS: usize = 10_000;
/// More groups than this would not fit in memory as rows.
const MOST_GROUPS: usize = 3_000_000;

const X: usize = 0;
const Y: usize = 1;

/// One of a layer's five channels, in the order x, y, colour, size, facet.
struct Slot {
    field: Field,
    formula: Option<Formula>,
    channel: Channel,
    bins: Option<Bins>,
}

impl Slot {
    fn is_continuous(&self) -> bool {
        self.field.aggregate.is_none()
            && self.field.time_unit.is_none()
            && self.formula.is_some()
            && self.channel.storage != Storage::Text
    }

    fn is_whole(&self, profile: &Profile) -> bool {
        self.field.column.as_ref().and_then(|name| profile.column(name).ok()).is_some_and(|column| column.whole)
    }

    fn time_unit(&self, profile: &Profile) -> Option<(String, TimeUnit)> {
        let column =
            profile.column(self.field.column.as_ref()?).ok().filter(|column| column.storage == Storage::Time)?;
        Some((column.name.clone(), self.field.time_unit?))
    }

    fn key(&self, profile: &Profile) -> Option<Key> {
        let formula = self.formula.clone().filter(|_| self.field.aggregate.is_none())?;
        Some(match (self.bins, self.time_unit(profile)) {
            (Some(bins), _) => Key::Bin(formula, bins),
            (_, Some((column, unit))) => Key::Time(column, unit),
            _ => Key::Value(formula),
        })
    }

    fn measure(&self) -> Option<Measure> {
        let aggregate = self.field.aggregate?;
        Some(self.formula.clone().map_or(Measure::Rows, |formula| Measure::Of(aggregate, formula)))
    }

    /// Turns the numbers of bins into their lower edges or, for the cells of a dense plot, their middles.
    fn place_bins(&mut self, values: &mut [Value], is_dense: bool) {
        let Some(bins) = self.bins else { return };
        self.channel.step = Some(bins.step);
        for value in values.iter_mut().filter(|value| !value.is_null()) {
            let steps = bins.start / bins.step + value.number().unwrap_or(0.0) + if is_dense { 0.5 } else { 0.0 };
            let at = if steps.abs() < 1e-9 { 0.0 } else { steps * bins.step };
            *value = match self.channel.storage {
                Storage::Time => Value::Time(at as i64),
                _ => format::clean(if bins.log { 10f64.powf(at) } else { at }).into(),
            };
        }
    }

    /// Turns the numbers of months, weekdays and quarters into their names.
    fn name_cycle(&mut self, values: &mut [Value]) {
        let name = |value: &Value| Some(Value::from(cyclic_name(self.field.time_unit?, value)?.as_str()));
        if self.channel.kind == table::Kind::Ordinal && name(&1.0.into()).is_some() {
            self.channel.storage = Storage::Text;
            self.channel.order = (1..=12).filter_map(|number| name(&f64::from(number).into())).collect();
            values.iter_mut().for_each(|value| *value = name(value).unwrap_or_default());
        }
    }
}

struct Fetch<'a> {
    table: Cow<'a, Table>,
    profile: &'a Profile,
    base: Query,
    slots: [Option<Slot>; 5],
    notes: Vec<String>,
}

impl Fetch<'_> {
    fn slot(&self, index: usize) -> &Slot {
        self.slots[index].as_ref().expect("x and y are always set")
    }
}

/// The measures of a formula's least and greatest value.
fn ends(formula: &Formula) -> [Measure; 2] {
    [Aggregate::Min, Aggregate::Max].map(|end| Measure::Of(end, formula.clone()))
}

/// Whether a layer is one bar for each category, of which only the largest or smallest will be shown.
fn is_ranking(chart: &Chart, layer: &Layer, x: &Channel) -> bool {
    let is_single = layer.encoding.color.is_none()
        && chart.facet.is_none()
        && chart.layers.len() == 1
        && chart.layers[0].encoding.beside.is_empty();
    let needs_all = layer.encoding.y.share || layer.layout.is_some() || chart.having().next().is_some();
    layer.mark == Mark::Bar
        && x.kind == table::Kind::Nominal
        && is_single
        && !needs_all
        && chart.sort.is_none_or(|sort| sort.by == Axis::Y)
}

/// Of very many values, the two between which none can be among those shown.
fn extremes(values: &[Value]) -> Option<[f64; 2]> {
    let mut numbers: Vec<f64> = values.iter().filter_map(Value::number).collect();
    let last = numbers.len().checked_sub(1).filter(|&last| last > MOST_MARKS)?;
    Some(
        [2 * MOST_ASKED_FOR, last - 2 * MOST_ASKED_FOR]
            .map(|rank| *numbers.select_nth_unstable_by(rank, f64::total_cmp).1),
    )
}

/// The plot of one layer, with its rows as the table gave them.
pub(super) fn fetch(chart: &Chart, layer: &Layer, table: &Table) -> Result<Plot> {
    let unpivoted = chart.unpivot().map(|unpivot| table.profile().unpivoted(unpivot)).transpose()?;
    let profile = unpivoted.as_ref().unwrap_or(table.profile());
    let encoding = &layer.encoding;
    let mut slots = [const { None }; 5];
    let fields =
        [Some(&encoding.x), Some(&encoding.y), encoding.color.as_ref(), encoding.size.as_ref(), chart.facet.as_ref()];
    for (slot, field) in slots.iter_mut().zip(fields) {
        let Some(field) = field else { continue };
        *slot = Some(Slot {
            field: field.clone(),
            formula: chart.formula(field),
            channel: Channel::of(chart, field, profile)?,
            bins: None,
        });
    }
    let base = Query { unpivot: chart.unpivot().cloned(), filter: chart.filter(), ..Query::default() };
    let mut fetch = Fetch { table: Cow::Borrowed(table), profile, base, slots, notes: Vec::new() };
    let y = fetch.slot(Y);
    if !matches!(layer.mark, Mark::Point | Mark::Rect) && y.channel.storage == Storage::Text
        || y.formula.is_none() && y.field.aggregate.is_none()
    {
        return invalid(format!(
            "a {} needs numbers on y, and \"{}\" holds none",
            layer.mark.noun(),
            y.field.column.as_deref().unwrap_or_default()
        ));
    }
    if let Some(y) = fetch.slots[Y].as_mut().filter(|_| layer.mark == Mark::Boxplot) {
        y.field.aggregate = Some(Aggregate::Median);
    }

    let is_raw = fetch.slots.iter().flatten().all(|slot| slot.field.aggregate.is_none());
    let may_be_dense = is_raw && profile.rows > MOST_MARKS;
    if may_be_dense || fetch.slots.iter().flatten().any(|slot| slot.field.bin.is_some()) {
        fetch.table = Cow::Owned(table.holding(chart.columns().iter().map(String::as_str))?);
    }
    fetch.choose_bins(layer.mark)?;
    let dense = may_be_dense && fetch.thicken(chart, layer.mark)?;

    let mut query = fetch.base.clone();
    query.keys = fetch.slots.iter().flatten().filter_map(|slot| slot.key(profile)).collect();
    query.measures = fetch.slots.iter().flatten().filter_map(Slot::measure).collect();
    let wanted = query.keys.len() + query.measures.len();
    let measured =
        fetch.slots.iter().flatten().find(|slot| slot.field.aggregate.is_some()).and_then(|slot| slot.formula.clone());
    let has_range = layer.mark == Mark::Boxplot || dense && layer.mark != Mark::Point;
    let timeline = fetch.slot(X).time_unit(profile).filter(|(_, unit)| !unit.is_cyclic() && !is_raw);
    if !is_raw || dense {
        query.measures.push(Measure::Rows);
        query.measures.extend(measured.iter().map(|formula| Measure::Of(Aggregate::Count, formula.clone())));
    }
    if let Some(formula) = fetch.slot(Y).formula.as_ref().filter(|_| has_range) {
        query.measures.extend(ends(formula));
        query
            .measures
            .extend([0.25, 0.75].map(|share| Measure::Quantile(share, formula.clone())).into_iter().filter(|_| !dense));
    }
    query.measures.extend(timeline.iter().flat_map(|(column, _)| ends(&column.as_str().into())));
    let is_ranking = is_ranking(chart, layer, &fetch.slot(X).channel);
    query.ends = (is_ranking && fetch.slot(Y).field.aggregate.is_some()).then_some(2 * MOST_ASKED_FOR);
    let mut answer = fetch.table.run(&query)?;
    let length = answer.columns.first().map_or(0, Vec::len);
    if length > MOST_GROUPS && !is_ranking {
        return invalid(format!("it has {}; filter the rows or choose a coarser column", counted(length, "group")));
    }

    let period_ends = answer.columns.split_off(answer.columns.len() - 2 * usize::from(timeline.is_some()));
    let partial = fetch.partial_periods(&period_ends);
    let extras = answer.columns.split_off(wanted);
    let mut measures = answer.columns.split_off(query.keys.len()).into_iter();
    let mut keys = answer.columns.into_iter();
    let values = fetch.slots.each_mut().map(|slot| {
        let slot = slot.as_mut()?;
        if slot.field == Field::default() {
            return Some(vec!["All".into(); length]);
        }
        let mut values = if slot.field.aggregate.is_some() { measures.next() } else { keys.next() }?;
        slot.place_bins(&mut values, dense);
        slot.name_cycle(&mut values);
        Some(values)
    });

    let extra = |column: usize, row: usize| extras.get(column).and_then(|values| values[row].number());
    let extremes = values[Y].as_ref().filter(|_| is_ranking).and_then(|ys| extremes(ys));
    let unfetched = |column: usize| answer.rest.counts.get(wanted + column).copied().unwrap_or(0);
    let mut rows = Vec::with_capacity(if is_ranking { 0 } else { length });
    let (mut lacking, mut passed_over) = ([false; 5], answer.rest.groups);
    let mut left_out = unfetched(0) - unfetched(usize::from(measured.is_some()));
    lacking[Y] = left_out > 0;
    let first_end = 1 + usize::from(measured.is_some());
    for row in 0..length {
        let all = extra(0, row).map_or(1, |count| count as usize);
        let count = extra(1, row).filter(|_| measured.is_some()).map_or(all, |count| count as usize);
        let missing = values.each_ref().map(|values| values.as_ref().is_some_and(|values| values[row].is_null()));
        for (index, lacks) in lacking.iter_mut().enumerate() {
            *lacks |= all > 0
                && (missing[index]
                    || count < all && fetch.slots[index].as_ref().is_some_and(|slot| slot.formula == measured));
        }
        if missing.contains(&true) {
            left_out += all;
            continue;
        }
        left_out += all - count;
        if extremes
            .zip(values[Y].as_ref().and_then(|ys| ys[row].number()))
            .is_some_and(|([low, high], y)| low < y && y < high)
        {
            passed_over += 1;
            continue;
        }
        let [x, y, color, size, facet] =
            values.each_ref().map(|values| values.as_ref().map_or(Value::Null, |values| values[row].clone()));
        let pair = |first: usize| Some([extra(first, row)?, extra(first + 1, row)?]);
        rows.push(Datum {
            x,
            y,
            color,
            size,
            facet,
            count,
            range: pair(first_end),
            quartiles: pair(first_end + 2),
            ..Datum::default()
        });
    }
    if left_out > 0 {
        let slots = fetch.slots.iter().zip(lacking).filter_map(|(slot, lacks)| slot.as_ref().filter(|_| lacks));
        let names: indexmap::IndexSet<String> = slots.map(|slot| chart.subject(&slot.field)).collect();
        let (noun, names) =
            (if chart.unpivot().is_some() { "value" } else { "row" }, series(&Vec::from_iter(names), "or"));
        fetch.notes.push(format!("Not shown: {} with no {names}.", counted(left_out, noun)));
    }
    if layer.mark == Mark::Boxplot {
        fetch.notes.push(
            "Boxes span the middle half of the values, with a line at the median; whiskers reach the extremes.".into(),
        );
    }

    let is_trivial = !rows.is_empty() && rows.iter().all(|datum| datum.count == 1);
    let named = |(slot, field): (Option<Slot>, Option<&Field>)| {
        let mut channel = slot?.channel;
        channel.name(&chart.phrase(field?, is_trivial));
        Some(channel)
    };
    let mut named = fetch.slots.into_iter().zip(fields).map(named);
    let [Some(x), Some(y), color, size, facet] = std::array::from_fn(|_| named.next().flatten()) else {
        unreachable!("x and y are always set")
    };
    Ok(Plot {
        chart: Chart { layers: vec![layer.clone()], ..chart.clone() },
        headline: chart.headline(is_trivial),
        channels: Channels { x, y, color, size, facet },
        layers: vec![rows],
        dense,
        merged: false,
        passed_over,
        partial,
        notes: fetch.notes,
        warnings: answer.warnings,
        origin: None,
    })
}

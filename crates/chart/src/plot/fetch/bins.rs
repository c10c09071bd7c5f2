//! Chooses bins: round ones for a histogram, and fine ones where there are too many rows for a mark each.

use table::{Aggregate, Bins, Condition, Formula, Measure, Op, Query, Storage};

use super::{Fetch, MOST_MARKS, X, Y};
use crate::error::invalid;
use crate::format::{self, counted};
use crate::{Axis, Bin, Chart, Mark, Result};

const MOST_BINS: usize = 1000;

fn round_bins(bin: Bin, [least, greatest]: [f64; 2], rows: usize, is_whole: bool, most: f64) -> Result<Bins> {
    let span = if greatest > least { greatest - least } else { least.abs().max(1.0) };
    let cover = |step: f64| {
        let start = (least / step + 1e-9).floor() * step;
        // Whole numbers at the top edge get a bin of their own, or the last bin would hold one number too many.
        let count = if is_whole && step <= 2.0 {
            ((greatest - start) / step).floor() + 1.0
        } else {
            ((greatest - start) / step - 1e-9).ceil()
        };
        Bins { start, step, count: (count as usize).max(1), log: false }
    };
    let bins = match bin {
        Bin::Step(step) if step > 0.0 => cover(step),
        Bin::Count(count) if count > 0 => {
            let round = cover(format::round_step(span, count as f64));
            if round.count == count {
                round
            } else {
                Bins { start: least, step: span / count as f64, count, log: false }
            }
        }
        // Rice's rule, within what can be read.
        Bin::Auto => {
            cover(format::round_step(span, (2.0 * (rows as f64).cbrt()).clamp(5.0, most)).max(f64::from(is_whole)))
        }
        _ => return invalid("bins must have a width"),
    };
    if bins.count > MOST_BINS || !bins.step.is_finite() {
        return invalid(format!("that would be more than {MOST_BINS} bins; make them wider"));
    }
    Ok(bins)
}

impl Fetch<'_> {
    /// The number of rows that pass the filter, and the extent of some slots among them.
    fn extents(&self, slots: &[usize], log: &[usize]) -> Result<(usize, Vec<Option<[f64; 2]>>)> {
        let ends = slots.iter().filter_map(|&index| self.slot(index).formula.as_ref()).flat_map(super::ends);
        let mut query = Query { measures: std::iter::once(Measure::Rows).chain(ends).collect(), ..self.base.clone() };
        for &index in log {
            if let Some(Formula::Column(name)) = &self.slot(index).formula {
                query.filter = query.filter.and(&Condition::new(name, Op::Greater, 0.0).into());
            }
        }
        let answer: Vec<Option<f64>> =
            self.table.run(&query)?.columns.iter().map(|column| column.first()?.number()).collect();
        Ok((answer[0].unwrap_or(0.0) as usize, answer[1..].chunks(2).map(|ends| Some([ends[0]?, ends[1]?])).collect()))
    }

    pub(super) fn choose_bins(&mut self, mark: Mark) -> Result<()> {
        let binned: Vec<usize> =
            (0..5).filter(|&i| self.slots[i].as_ref().is_some_and(|slot| slot.field.bin.is_some())).collect();
        if let Some(&index) =
            binned.iter().find(|&&i| !self.slot(i).is_continuous() || self.slot(i).channel.storage == Storage::Time)
        {
            return invalid(format!(
                "only plain numbers go in bins, and \"{}\" is not",
                self.slot(index).field.column.as_deref().unwrap_or("count")
            ));
        } else if binned.is_empty() {
            return Ok(());
        }
        let (rows, extents) = self.extents(&binned, &[])?;
        for (index, extent) in binned.into_iter().zip(extents) {
            let Some(slot) = &mut self.slots[index] else { continue };
            let is_whole = slot.is_whole(self.profile);
            let most = if index > Y {
                5.0
            } else if mark == Mark::Bar {
                30.0
            } else {
                12.0
            };
            slot.bins = Some(round_bins(
                slot.field.bin.unwrap_or(Bin::Auto),
                extent.unwrap_or([0.0, 1.0]),
                rows,
                is_whole,
                most,
            )?);
        }
        Ok(())
    }

    /// Where a layer would have a mark for each of very many rows, groups the rows into cells about as small as can
    /// be seen. Returns whether it did.
    pub(super) fn thicken(&mut self, chart: &Chart, mark: Mark) -> Result<bool> {
        let axes: &[usize] = if mark == Mark::Point { &[X, Y] } else { &[X] };
        let axes: Vec<usize> =
            axes.iter().copied().filter(|&i| self.slot(i).is_continuous() && self.slot(i).bins.is_none()).collect();
        let is_log = |&i: &usize| self.slot(i).channel.is_amount() && chart.style.log.contains(&[Axis::X, Axis::Y][i]);
        let log: Vec<usize> = axes.iter().copied().filter(is_log).collect();
        let (rows, extents) = self.extents(&axes, &log)?;
        if rows <= MOST_MARKS {
            return Ok(false);
        } else if axes.is_empty() || !matches!(mark, Mark::Point | Mark::Line | Mark::Area) {
            return invalid(format!("{} are too many for a mark each; ask for an aggregate", counted(rows, "row")));
        }
        for (index, extent) in axes.into_iter().zip(extents) {
            let log = log.contains(&index);
            let [start, end] =
                extent.unwrap_or([1.0, 1.0]).map(|end| if log { end.max(f64::MIN_POSITIVE).log10() } else { end });
            let Some(slot) = &mut self.slots[index] else { continue };
            let cells = if mark == Mark::Point { [130.0, 70.0][index] } else { 600.0 };
            let mut step = if end > start { (end - start) / cells } else { 1.0 };
            // Cells of whole numbers must each span as many of them, or the plot is striped.
            let is_whole = slot.is_whole(self.profile);
            let is_whole = is_whole && !log && slot.channel.storage == Storage::Number;
            step = if is_whole { step.ceil() } else { step };
            let start = start - if is_whole { 0.5 } else { 0.0 };
            slot.bins = Some(Bins { start, step, count: ((end - start) / step).ceil().max(1.0) as usize, log });
        }
        for index in if mark == Mark::Point { [2, 3] } else { [Y, 3] } {
            if let Some(slot) = self.slots[index].as_mut().filter(|slot| slot.channel.is_amount()) {
                slot.field.aggregate = Some(Aggregate::Mean);
            }
        }
        let has_series = self.slots[2].as_ref().is_some_and(|slot| slot.field.aggregate.is_none());
        self.notes
            .extend((has_series && mark == Mark::Point).then(|| "A cell has the colour of most of its rows.".into()));
        self.notes.push(match mark {
            Mark::Point => {
                format!("{} are drawn as cells; the darker a cell, the more rows it holds.", counted(rows, "row"))
            }
            _ => format!(
                "{} are drawn as their average in each short stretch; the band spans all their values.",
                counted(rows, "row")
            ),
        });
        Ok(true)
    }
}

//! Several measures on one axis, each as a series.

use table::{Table, Value};

use super::{Channel, Datum, Plot, fetch};
use crate::error::invalid;
use crate::naming::capitalized;
use crate::{Chart, Encoding, Field, Layer, Mark, Result};

pub(super) fn fetch(chart: &Chart, layer: &Layer, table: &Table) -> Result<Plot> {
    if layer.encoding.color.is_some() || matches!(layer.mark, Mark::Arc | Mark::Rect) {
        return invalid("several measures are told apart by colour, so nothing else can use it");
    }
    let table = table.holding(chart.columns().iter().map(String::as_str))?;
    let alone = |y: &Field| {
        let encoding = Encoding { y: y.clone(), beside: Vec::new(), ..layer.encoding.clone() };
        fetch::fetch(chart, &Layer { encoding, ..layer.clone() }, &table)
    };
    let mut plot = alone(&layer.encoding.y)?;
    let mut names = vec![Value::from(plot.channels.y.title.as_str())];
    plot.layers[0].iter_mut().for_each(|datum| datum.color = names[0].clone());
    for field in &layer.encoding.beside {
        let mut other = alone(field)?;
        if other.channels.y.storage != plot.channels.y.storage || other.dense != plot.dense {
            return invalid("these measures cannot share an axis");
        }
        let color = Value::from(other.channels.y.title.as_str());
        plot.layers[0].extend(other.layers.remove(0).into_iter().map(|datum| Datum { color: color.clone(), ..datum }));
        plot.channels.y.unit.take_if(|unit| Some(&*unit) != other.channels.y.unit.as_ref());
        plot.take_remarks(other.notes, other.warnings);
        names.push(color);
    }
    let is_trivial = plot.rows().iter().all(|datum| datum.count == 1);
    plot.chart.layers = vec![layer.clone()];
    plot.headline = chart.headline(is_trivial);
    plot.channels.y.name(&capitalized(&chart.measures_phrase(layer, is_trivial)));
    plot.channels.color = Some(Channel::of_measures(names));
    Ok(plot)
}

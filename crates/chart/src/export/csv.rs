//! The plotted rows as CSV.

use scene::inert;
use table::Value;

use crate::{Datum, Mark, Plot};

impl Plot {
    /// One line for each plotted row, with the number of the table's rows behind it.
    pub fn to_csv(&self) -> Vec<u8> {
        type Pick<'a> = Box<dyn Fn(&Datum) -> Option<Value> + 'a>;
        let channels = &self.channels;
        let title = |channel: &Option<crate::Channel>| channel.as_ref().map(|channel| channel.title.clone());
        let end = |channel: &crate::Channel| {
            channel.step.filter(|_| !self.dense).map(|_| format!("{}, up to", channel.title))
        };
        let is_share = self.rows().iter().any(|datum| datum.share.is_some()) && self.mark() != Mark::Arc;
        let amount = crate::Field { share: false, ..self.chart.layers[0].encoding.y.clone() };
        let y = if is_share {
            crate::naming::capitalized(&self.chart.phrase(&amount, false))
        } else {
            channels.y.title.clone()
        };
        let named = |name: &str| Some(name.to_owned());
        let columns: [(Option<String>, Pick); 17] = [
            (title(&channels.facet), Box::new(|datum| Some(datum.facet.clone()))),
            (Some(channels.x.title.clone()), Box::new(|datum| Some(datum.x.clone()))),
            (end(&channels.x), Box::new(|datum| Some(channels.x.bin_end(datum.x.number()?).into()))),
            (title(&channels.color), Box::new(|datum| Some(datum.color.clone()))),
            (Some(y), Box::new(|datum| Some(datum.y.clone()))),
            (end(&channels.y), Box::new(|datum| Some(channels.y.bin_end(datum.y.number()?).into()))),
            (title(&channels.size), Box::new(|datum| Some(datum.size.clone()))),
            (named("Detail"), Box::new(|datum| Some(datum.detail.clone()).filter(|detail| !detail.is_null()))),
            (named("Text"), Box::new(|datum| Some(datum.text.clone()).filter(|text| !text.is_null()))),
            (named("From"), Box::new(|datum| Some(channels.y.value(datum.span?[0])))),
            (named("To"), Box::new(|datum| Some(channels.y.value(datum.span?[1])))),
            (named("Share"), Box::new(|datum| Some(datum.share?.into()))),
            (named("Lowest"), Box::new(|datum| Some(datum.range?[0].into()))),
            (named("Lower quartile"), Box::new(|datum| Some(datum.quartiles?[0].into()))),
            (named("Upper quartile"), Box::new(|datum| Some(datum.quartiles?[1].into()))),
            (named("Highest"), Box::new(|datum| Some(datum.range?[1].into()))),
            (named("Rows"), Box::new(|datum| Some((datum.count as f64).into()))),
        ];
        let rows = || self.layers.iter().flatten();
        let is_used = |pick: &Pick| pick(&Datum::default()).is_some() || rows().any(|datum| pick(datum).is_some());
        let columns: Vec<(String, Pick)> =
            columns.into_iter().filter_map(|(name, pick)| Some((name.filter(|_| is_used(&pick))?, pick))).collect();
        let cell = |value: Value| value.text().map_or_else(|| value.to_string(), inert);
        let header = columns.iter().map(|(name, _)| inert(name)).collect::<Vec<_>>();
        let lines = rows().map(|datum| columns.iter().map(|(_, pick)| cell(pick(datum).unwrap_or_default())).collect());
        let mut writer = csv::Writer::from_writer(Vec::new());
        std::iter::once(header)
            .chain(lines)
            .try_for_each(|line| writer.write_record(line))
            .expect("rows of equal length go to memory");
        writer.into_inner().expect("memory can be flushed")
    }
}

//! The sheet of a chart: exactly what its first layer shows.

use chart::{Axis, Channel, Datum, Mark, Plot};
use indexmap::IndexSet;
use table::{Aggregate, Value};

use super::{Cell, Dimension, Measure, Sheet};

type Pick = fn(&Datum) -> &Value;

/// A channel's dimension, and the label of each row.
fn dimension(plot: &Plot, channel: &Channel, pick: Pick) -> (Dimension, Vec<u32>) {
    let rows = plot.rows();
    let present: IndexSet<&Value, foldhash::fast::RandomState> = rows.iter().map(pick).collect();
    let mut values: IndexSet<&Value, foldhash::fast::RandomState> = channel
        .domain
        .iter()
        .flatten()
        .filter(|value| present.contains(value))
        .chain(present.iter().copied())
        .collect();
    // A ranking draws ordered categories out of their order. Numbers and times are put back in it, and words cannot be.
    let is_ranked =
        std::ptr::eq(channel, &plot.channels().x) && plot.chart().sort.is_some_and(|sort| sort.by == Axis::Y);
    let has_words = values.iter().any(|value| value.text().is_some());
    let is_ordered = channel.is_ordered() && !channel.names_measures && !(is_ranked && has_words);
    if is_ordered && !has_words {
        values.sort_unstable();
    }
    let labels = values.iter().map(|value| channel.label(value)).collect();
    (
        Dimension { has_rest: plot.rest(channel).is_some(), ..Dimension::new(&channel.title, labels, is_ordered) },
        rows.iter().map(|datum| values.get_index_of(pick(datum)).unwrap_or(0) as u32).collect(),
    )
}

impl Sheet {
    /// The dimensions are the measure, x, and then any y, colour and facet that hold categories.
    pub fn of_plot(plot: &Plot) -> Self {
        let (rows, channels, layer) = (plot.rows(), plot.channels(), &plot.chart().layers[0]);
        let is_scatter = plot.mark() == Mark::Point
            && channels.x.domain.is_none()
            && channels.x.is_amount()
            && channels.y.is_amount();
        let is_colored = channels.y.domain.is_some() || plot.mark() == Mark::Rect;
        type Read = fn(&Datum) -> Option<f64>;
        let values: Vec<(&Channel, Read)> = match (&channels.color, &channels.size) {
            _ if is_scatter => vec![(&channels.y, |datum| datum.y.number()), (&channels.x, |datum| datum.x.number())],
            (Some(color), _) if is_colored && color.is_amount() && color.domain.is_none() => {
                vec![(color, |datum| datum.color.number())]
            }
            (_, Some(size)) if is_colored => vec![(size, |datum| datum.size.number())],
            _ if is_colored || !channels.y.is_amount() => vec![(&channels.y, |_| None)],
            _ if plot.mark() == Mark::Arc => vec![(&channels.y, |datum| datum.y.number())],
            // A range has two ends and no one value.
            _ => vec![(&channels.y, |datum| {
                datum.drawn().filter(|&y| {
                    datum.span.is_none_or(|[from, to]| ((to - from).abs() - y.abs()).abs() <= y.abs() * 1e-9)
                })
            })],
        };
        let series = channels.color.as_ref().filter(|_| plot.has_series());
        let measured =
            series.filter(|color| color.names_measures).map(|color| dimension(plot, color, |datum| &datum.color));
        let others: [(Option<&Channel>, Pick); 4] = [
            (Some(&channels.x).filter(|_| !is_scatter), |datum| &datum.x),
            (Some(&channels.y).filter(|_| is_colored), |datum| &datum.y),
            (series.filter(|_| measured.is_none()), |datum| &datum.color),
            (channels.facet.as_ref(), |datum| &datum.facet),
        ];
        let mut columns: Vec<_> =
            others.into_iter().filter_map(|(channel, pick)| Some(dimension(plot, channel?, pick))).collect();
        // One field on two channels is one dimension.
        let is_repeat = |at: usize| {
            columns[..at].iter().any(|(own, labels)| {
                own.name == columns[at].0.name
                    && labels
                        .iter()
                        .zip(&columns[at].1)
                        .all(|(a, b)| own.labels[*a as usize] == columns[at].0.labels[*b as usize])
            })
        };
        columns = (0..columns.len()).filter(|&at| !is_repeat(at)).map(|at| columns[at].clone()).collect();
        let mut seen = foldhash::HashSet::default();
        let key = |at: usize| Vec::from_iter(columns.iter().chain(&measured).map(|(_, labels)| labels[at]));
        if is_scatter || !(0..rows.len()).all(|at| seen.insert(key(at))) {
            let points = Dimension { is_anonymous: true, ..Dimension::new("", Vec::new(), false) };
            columns.push((
                Dimension { labels: vec![String::new(); rows.len()], ..points },
                Vec::from_iter(0..rows.len() as u32),
            ));
        }

        let is_box = plot.mark() == Mark::Boxplot;
        // A pie's values are the parts themselves, whatever its title calls them.
        let name = |channel: &Channel| match channel
            .title
            .strip_prefix("Share of ")
            .filter(|_| plot.mark() == Mark::Arc && plot.origin().is_none())
        {
            Some(things) if layer.measure().aggregate == Some(Aggregate::Count) => format!("Number of {things}"),
            Some(measure) => measure.to_owned(),
            None => format!("{}{}", if is_box { "Median " } else { "" }, channel.title),
        };
        let names = || values.iter().map(|(channel, _)| name(channel)).collect();
        let first = measured.as_ref().map_or_else(
            || Dimension::new("", names(), false),
            |(dimension, _)| Dimension { name: String::new(), ..dimension.clone() },
        );
        let unit = |at: usize| values[at.min(values.len() - 1)].0.unit.as_deref();
        let is_ratio = !is_scatter
            && [layer.measure()].into_iter().chain(&layer.encoding.beside).all(|field| plot.chart().is_ratio(field));
        let measure = |(at, name): (usize, &String)| {
            let measure = Measure::new(name, unit(at), plot.title());
            Measure { is_rate: measure.is_rate || is_ratio, ..measure }
        };
        let measures = first.labels.iter().enumerate().map(measure).collect();
        let mut cells = Vec::new();
        for ((_, read), measure) in values.iter().zip(0..) {
            for (at, datum) in rows.iter().enumerate() {
                let own = measured.as_ref().map_or(measure, |(_, labels)| labels[at]);
                let labels = [own].into_iter().chain(columns.iter().map(|(_, labels)| labels[at])).collect();
                // A dense plot has cells or stretches for rows, whose values nobody measured.
                let value = read(datum).filter(|_| !plot.is_dense() || is_scatter);
                let ends = |value: f64| datum.range.filter(|_| datum.outliers.is_empty()).unwrap_or([value; 2]);
                cells.extend(value.map(|sum| Cell {
                    labels,
                    row: Some(at),
                    sum,
                    count: 1.0,
                    ends: ends(sum),
                    rows: datum.count.max(1) as f64,
                    is_incomparable: plot.is_incomparable(datum),
                }));
            }
        }
        let topic = [plot.title(), plot.headline(), plot.mark().noun()]
            .map(str::to_owned)
            .into_iter()
            .chain(plot.chart().style.y_label.clone())
            .collect();
        let left_out = if plot.is_dense() { chart::LeftOut::Any } else { plot.left_out() };
        let is_shared =
            plot.mark() != Mark::Arc && (layer.measure().share || rows.iter().any(|datum| datum.share.is_some()));
        let aggregate = match layer.measure().aggregate.filter(|_| !is_shared) {
            _ if is_box => Some(Aggregate::Median),
            // The ratio of a group's totals is a weighted mean of its rows' ratios, and no sum.
            Some(Aggregate::Sum) if is_ratio => Some(Aggregate::Mean),
            aggregate => aggregate,
        };
        let dimensions = [first].into_iter().chain(columns.into_iter().map(|(dimension, _)| dimension)).collect();
        Self { dimensions, measures, cells, topic, aggregate, left_out, table: None }
    }
}

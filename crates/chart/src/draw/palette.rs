//! Which colour each datum gets.

use foldhash::HashMap;
use scene::Color;
use scene::palette::{DIVERGING, ORDERED, PALETTE, REST, SEQUENTIAL, ramp};
use table::Value;

use crate::{Channel, Datum, Mark, Plot};

/// Of more series than the palette holds, this many are picked out.
const PICKED_OUT: usize = 6;

pub(crate) enum Colors {
    Single(Color),
    /// Series in the order of the legend. The first `named` have colours of their own.
    Series {
        places: HashMap<Value, usize>,
        colors: Vec<Color>,
        named: usize,
        by_x: bool,
    },
    Ramp {
        stops: Vec<Color>,
        ends: [f64; 2],
    },
}

impl Plot {
    /// The channel that colours the marks.
    pub(crate) fn color_channel(&self) -> Option<&Channel> {
        if self.mark() == Mark::Arc { Some(&self.channels.x) } else { self.channels.color.as_ref() }
    }
}

impl Colors {
    pub(crate) fn of(plot: &Plot) -> Self {
        let own = &plot.chart.style.colors;
        let Some(channel) = plot.color_channel() else {
            return Self::Single(own.first().copied().unwrap_or(PALETTE[0]));
        };
        let Some(domain) = &channel.domain else {
            let numbers = || plot.layers.iter().flatten().filter_map(|datum| datum.color.number());
            let (least, greatest) = (numbers().fold(f64::MAX, f64::min), numbers().fold(f64::MIN, f64::max));
            let (least, greatest) = (channel.limits[0].unwrap_or(least), channel.limits[1].unwrap_or(greatest));
            let reach = greatest.max(-least);
            let (stops, ends) = match (&own[..], plot.mark()) {
                ([color], _) => (vec![color.towards(Color::WHITE, 0.88), *color], [least, greatest]),
                ([_, _, ..], _) => (own.clone(), [least, greatest]),
                (_, Mark::Rect) if least < 0.0 && greatest > 0.0 => (DIVERGING.to_vec(), [-reach, reach]),
                (_, Mark::Rect) => (SEQUENTIAL.to_vec(), [least, greatest]),
                _ => (ORDERED.to_vec(), [least, greatest]),
            };
            return Self::Ramp { stops, ends };
        };
        let count = domain.len() - usize::from(plot.merged).min(domain.len());
        let is_ramp =
            own.is_empty() && channel.is_ordered() && !channel.names_measures && count > 3 && plot.mark() != Mark::Arc;
        let palette: Vec<Color> =
            own.iter().copied().chain(PALETTE.into_iter().filter(|color| !own.contains(color))).collect();
        let named = if is_ramp || count <= PALETTE.len().max(own.len()) { count } else { PICKED_OUT.max(own.len()) };
        let color = |index: usize| match index < named {
            true if is_ramp => ramp(&ORDERED, index as f64 / (count - 1) as f64),
            true => palette[index],
            false => REST,
        };
        let places = channel.places();
        Self::Series { places, colors: (0..domain.len()).map(color).collect(), named, by_x: plot.mark() == Mark::Arc }
    }

    /// The place of a datum's series in the legend; after all of them if it has none.
    pub(crate) fn place(&self, datum: &Datum) -> usize {
        let Self::Series { places, by_x, .. } = self else { return 0 };
        places.get(if *by_x { &datum.x } else { &datum.color }).copied().unwrap_or(places.len())
    }

    pub(crate) fn get(&self, datum: &Datum) -> Color {
        if let Some(fill) = datum.fill {
            return fill;
        }
        match self {
            Self::Single(color) => *color,
            Self::Series { colors, .. } => colors.get(self.place(datum)).copied().unwrap_or(REST),
            Self::Ramp { stops, ends: [least, greatest] } => {
                ramp(stops, (datum.color.number().unwrap_or(*least) - least) / (greatest - least))
            }
        }
    }
}

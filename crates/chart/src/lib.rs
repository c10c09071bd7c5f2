//! The chart value, its query, its scene and its exports.
//!
//! A [`Chart`] says what to show. Run against a table it gives a [`Plot`]: the plotted rows, and all else that is
//! needed to draw them. From there on the table is not needed, so a saved plot holds none of it.

mod describe;
mod draw;
mod error;
mod export;
mod format;
mod import;
mod naming;
mod plot;
mod spec;

pub use error::Error;
pub use export::saved::Saved;
pub use format::date;
pub use import::{Loader, Origin, check_json_size};
pub use naming::{Name, capitalized, series};
pub use plot::{Arrangement, Channel, Channels, Datum, LeftOut, Plot, Repair};
pub use spec::{
    Axis, BarLayout, Bin, Chart, Encoding, Field, Finish, Glyph, Layer, Mark, Order, Orientation, Sort, Style,
    Transform,
};

/// The result of plotting or loading a chart.
pub type Result<T, E = Error> = std::result::Result<T, E>;

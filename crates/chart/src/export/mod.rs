//! A plot in forms other than a picture.

mod code;
mod csv;
mod ggplot;
mod matplotlib;
pub(crate) mod saved;
mod text;
mod vega_lite;
mod view;

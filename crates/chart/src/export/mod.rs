//! A plot in forms other than a picture.

mod csv;
pub(crate) mod saved;
mod text;
mod vega_lite;
mod view;

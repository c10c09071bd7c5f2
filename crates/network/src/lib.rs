//! Networks: their files, their layouts, what can be measured and stated of them, and their pictures.
//!
//! `read` turns a file into a [`Network`]. [`Network::draw`] reduces that to a simple graph, has `layout` place it in
//! one or several ways, and returns a [`Drawing`] with those candidates and the network's [`Facts`]. `picture` makes a
//! scene of a drawing, and `write` its files of positions.

mod attributes;
mod community;
mod distance;
mod drawing;
mod error;
mod facts;
mod graph;
mod layout;
mod lengths;
mod measure;
mod network;
mod options;
mod picture;
mod plane;
mod read;
mod write;

pub use attributes::{Attribute, Attributes};
pub use drawing::{Candidate, Drawing};
pub use error::Error;
pub use facts::Facts;
pub use layout::Layout;
pub use measure::{Measures, Sketch};
pub use network::{Edge, Network};
pub use options::{Highlight, Options, Pin, Weights};
pub use picture::plain::{fitted, plain};
pub use picture::{Live, Strokes};
pub use read::{Columns, Rows, Syntax, declared_encoding};

/// The result of reading or drawing a network.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Told now and then how long work is going.
pub type Watcher<'a> = &'a (dyn Fn(&str) + Sync);

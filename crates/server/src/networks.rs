//! Networks and their drawings.

use std::collections::BTreeMap;
use std::sync::atomic::AtomicBool;

use axum::Json;
use axum::http::StatusCode;
use axum::response::Response;
use chartsight::{
    Candidate, DrawOptions, Drawing, DrawingFormat, Graph, GraphOptions, Highlight, Layout, Live, Pin, ReadOptions,
};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::charts::Ending;
use crate::failure::{Body, Failure, Result};
use crate::shelf::Shelf;
use crate::{App, Shared, files, work};

/// Nodes and edges together. A browser holds no more with ease.
const MOST_PARTS: usize = 1_000_000;
/// About the memory that a node or an edge takes.
const BYTES_EACH: usize = 200;
const THUMBNAIL: [f64; 2] = [132.0, 100.0];

#[derive(Default)]
pub struct Networks {
    graphs: Shelf<Graph, 512>,
    /// With the thumbnails of their candidates.
    drawings: Shelf<(Drawing, Vec<String>), 512>,
}

/// All that decides the positions.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Placing {
    file: String,
    read: ReadOptions,
    layouts: Vec<String>,
    seed: u64,
    size: Option<String>,
    pins: BTreeMap<String, [f64; 2]>,
}

#[derive(Deserialize)]
pub struct View<Own> {
    #[serde(flatten)]
    placing: Placing,
    color: Option<String>,
    label: Option<String>,
    highlight: Option<Highlight>,
    #[serde(default)]
    candidate: usize,
    #[serde(default)]
    moves: BTreeMap<String, [f64; 2]>,
    #[serde(flatten)]
    own: Own,
}

impl<Own> View<Own> {
    /// The drawing with the chosen candidate first, and all the candidates as JSON in their ranks.
    fn drawing(&self, app: &App, has_left: &AtomicBool) -> Result<(Drawing, Value)> {
        let Placing { file, read, layouts, seed, size, pins } = &self.placing;
        let options = DrawOptions {
            layouts: layouts
                .iter()
                .take(Layout::ALL.len())
                .map(|name| name.parse())
                .collect::<std::result::Result<_, _>>()
                .map_err(Failure::unfit)?,
            pins: pins.iter().map(|(id, at)| Pin { id: id.clone(), at: Some(*at) }).collect(),
            seed: *seed,
            size: size.clone(),
            measure: true,
            ..DrawOptions::default()
        };
        let graph = app.networks.graphs.get(&(file, read), || {
            let upload = app.files.get(file)?;
            let graph = upload.read(|file| {
                Graph::read(&upload.name, file, &GraphOptions { table: read.clone(), ..GraphOptions::default() })
            })?;
            match graph.network().len() + graph.network().edges().len() {
                parts @ ..=MOST_PARTS => Ok((graph, parts * BYTES_EACH)),
                _ => Err(Failure(
                    StatusCode::PAYLOAD_TOO_LARGE,
                    "the app takes a million nodes and edges together; `chartsight draw` takes more".into(),
                )),
            }
        })?;
        let placed = app.networks.drawings.get(&self.placing, || {
            let drawing = graph.draw_until(&options, has_left)?;
            let thumbnail = |candidate| Ok(files::inline(&drawing.thumbnail_png(candidate, THUMBNAIL)?));
            let (thumbnails, bytes) = (
                drawing.candidates.iter().map(thumbnail).collect::<Result<_>>()?,
                graph.network().len() * BYTES_EACH * drawing.candidates.len() / 4,
            );
            Ok(((drawing, thumbnails), bytes + graph.network().edges().len() * BYTES_EACH))
        })?;
        let candidate = |(Candidate { name, share, measures, .. }, thumbnail): (&Candidate, &String)| json!({"name": name, "share": share, "measures": measures, "written": measures.map(|measures| measures.written()), "thumbnail": thumbnail});
        let look =
            DrawOptions { color: self.color.clone(), label: self.label.clone(), highlight: self.highlight, ..options };
        let drawing = placed.0.adjusted(&look, self.candidate, &Vec::from_iter(self.moves.clone()))?;
        Ok((drawing, placed.0.candidates.iter().zip(&placed.1).map(candidate).collect()))
    }
}

#[derive(Deserialize)]
pub struct Room {
    /// The width of the legend.
    width: Option<u16>,
}

#[derive(Serialize)]
struct Drawn<'a> {
    live: Live<'a>,
    candidates: Value,
    summary: String,
    description: String,
    legend: String,
    warnings: &'a [String],
}

pub async fn draw(app: Shared, Body(view): Body<View<Room>>) -> Result<Response> {
    work::long(&work::LAYOUTS, move |has_left| {
        let (drawing, candidates) = view.drawing(&app, has_left)?;
        Ok(axum::response::IntoResponse::into_response(Json(Drawn {
            live: drawing.live().map_err(Failure::unfit)?,
            candidates,
            summary: drawing.facts.summary(&drawing.network),
            description: drawing.description(),
            legend: drawing.legend(view.own.width.unwrap_or(720).max(200).into()).to_svg(),
            warnings: &drawing.warnings,
        })))
    })
    .await
}

pub async fn export(app: Shared, Body(view): Body<View<Ending>>) -> Result<Response> {
    work::long(&work::LAYOUTS, move |has_left| {
        let (format, mut warnings) = (DrawingFormat::of(&view.own.path())?, Vec::new());
        Ok(files::download(view.drawing(&app, has_left)?.0.export_noting(format, &mut warnings)?, &warnings))
    })
    .await
}

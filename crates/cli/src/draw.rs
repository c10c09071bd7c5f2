//! `chartsight draw`.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use chartsight::{
    Columns, DrawOptions, DrawingFormat, Graph, GraphOptions, Highlight, Layout, Output, Pin, ReadOptions, Syntax,
    Weights,
};

use crate::flags::{Read, one_of};
use crate::{Outcome, terminal};

#[derive(clap::Args)]
pub struct Arguments {
    /// An edge list or matrix in text or any table; GraphML, GEXF, GML, DOT, Pajek, Matrix Market or JSON; or -
    graph: PathBuf,
    /// Write a .svg, .png or .pdf picture, or positions as .json, .csv, .graphml, .gexf or .dot; may be given several times
    #[arg(short, long, value_name = "FILE", value_parser = |name: &str| named(name, DrawingFormat::of))]
    output: Vec<(PathBuf, DrawingFormat)>,
    /// Write a picture of all the candidates with their measures
    #[arg(long, value_name = "FILE", value_parser = |name: &str| named(name, DrawingFormat::of_picture))]
    contact_sheet: Option<(PathBuf, DrawingFormat)>,
    #[command(flatten)]
    placing: Placing,
    #[command(flatten)]
    showing: Showing,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    table: Read,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Placing the nodes")]
struct Placing {
    #[arg(long, value_name = "NAME,…", value_delimiter = ',', value_parser = layouts, help = layout_help())]
    layout: Vec<Vec<Layout>>,
    /// One good stress layout, in place of the best of several
    #[arg(long, conflicts_with = "layout")]
    fast: bool,
    /// What the weight of an edge means
    #[arg(long, default_value = "width", value_name = "MEANING", value_parser = one_of([("width", Weights::Width), ("strength", Weights::Strength), ("length", Weights::Length)]))]
    weights: Weights,
    /// Keep a node at a place, or where --from or the file has it; may be given several times
    #[arg(long = "pin", value_name = "ID[=X,Y]", value_parser = pin, allow_hyphen_values = true)]
    pins: Vec<Pin>,
    /// Keep the shape of an earlier drawing, from any file of positions
    #[arg(long, value_name = "FILE")]
    from: Option<PathBuf>,
    /// Order a circle or a matrix by an attribute, degree, community or id
    #[arg(long, value_name = "NAME")]
    order: Option<String>,
    /// Leave overlapping nodes where the layout put them
    #[arg(long)]
    keep_overlaps: bool,
    /// Rank the candidates with a folder that `train preference` or `train judge` wrote, as a path
    #[arg(long, value_name = "./FOLDER")]
    model: Option<String>,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Finishing the picture")]
struct Showing {
    /// Colour the nodes by an attribute, degree, community or none
    #[arg(long, alias = "colour", value_name = "NAME")]
    color: Option<String>,
    /// Size the nodes by an attribute, degree or none
    #[arg(long, value_name = "NAME")]
    size: Option<String>,
    /// Label the nodes by an attribute, id or none
    #[arg(long, value_name = "NAME")]
    label: Option<String>,
    /// Point out what holds the network together
    #[arg(long, value_name = "WHAT", value_parser = one_of([("bridges", Highlight::Bridges), ("cut-nodes", Highlight::CutNodes)]))]
    highlight: Option<Highlight>,
    /// The title [default: the file's name]
    #[arg(long, value_name = "TEXT")]
    title: Option<String>,
    /// The width of the picture [default: what suits the network]
    #[arg(long, value_name = "PIXELS", value_parser = clap::value_parser!(u32).range(300..=5000))]
    width: Option<u32>,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Reading the network")]
struct Reading {
    /// A table of the nodes and their attributes
    #[arg(long, value_name = "FILE")]
    nodes: Option<PathBuf>,
    /// The sheet that holds that table
    #[arg(long, value_name = "NAME", requires = "nodes")]
    nodes_sheet: Option<String>,
    /// The column that edges start from
    #[arg(long, value_name = "COLUMN")]
    source: Option<String>,
    /// The column that edges lead to
    #[arg(long, value_name = "COLUMN")]
    target: Option<String>,
    /// The column or attribute that holds the weights
    #[arg(long, value_name = "NAME")]
    weight: Option<String>,
    /// Take all edges as directed
    #[arg(long)]
    directed: bool,
    /// Take all edges as undirected
    #[arg(long, conflicts_with = "directed")]
    undirected: bool,
    /// The format, if the file's name and first line do not tell
    #[arg(long, value_name = "NAME", value_parser = one_of([
        ("table", Syntax::Table), ("text", Syntax::Text), ("adjlist", Syntax::AdjacencyList), ("sif", Syntax::Sif),
        ("graphml", Syntax::GraphMl), ("gexf", Syntax::Gexf), ("gml", Syntax::Gml), ("dot", Syntax::Dot),
        ("pajek", Syntax::Pajek), ("mtx", Syntax::Market), ("json", Syntax::Json),
    ]))]
    format: Option<Syntax>,
}

fn named(
    name: &str,
    format: fn(&Path) -> chartsight::Result<DrawingFormat>,
) -> chartsight::Result<(PathBuf, DrawingFormat)> {
    Ok((name.into(), format(name.as_ref())?))
}

fn layout_help() -> String {
    let names = Layout::ALL.map(|(layout, _)| layout.name()).join(", ");
    format!(
        "{names}; or eight, for those of the preference paper. Of several, the preferred one is drawn [default: auto]"
    )
}

pub fn layouts(name: &str) -> Result<Vec<Layout>, String> {
    if name == "eight" {
        Ok(Layout::COMPARED.into())
    } else {
        name.parse().map(|layout| vec![layout]).map_err(|error| format!("{error}"))
    }
}

fn pin(text: &str) -> Result<Pin, String> {
    let Some((id, place)) = text.rsplit_once('=') else { return Ok(Pin { id: text.into(), at: None }) };
    let at = place.split_once(',').and_then(|(x, y)| Some([x.trim().parse().ok()?, y.trim().parse().ok()?]));
    Ok(Pin { id: id.into(), at: Some(at.ok_or("write it as ID=X,Y, such as hub=0,0")?) })
}

fn open(path: &Path, reading: Reading, table: ReadOptions) -> chartsight::Result<Graph> {
    let Reading { nodes, nodes_sheet, source, target, directed, undirected, format, .. } = reading;
    let directed = (directed || undirected).then_some(directed);
    let options = GraphOptions { syntax: format, columns: Columns { source, target }, directed, table };
    let graph = match path.as_os_str() == "-" {
        true => Graph::read("stdin", std::io::stdin().lock(), &options),
        false => Graph::open(path, &options),
    }?;
    let Some(nodes) = nodes else { return Ok(graph) };
    graph.with_nodes(nodes, &ReadOptions { sheet: nodes_sheet, header_row: None, delimiter: None, ..options.table })
}

pub fn run(arguments: Arguments, json: bool, seed: u64) -> Outcome {
    let Arguments { graph, output, contact_sheet, placing, showing, mut reading, table } = arguments;
    let Placing { layout, fast, weights, pins, from, order, keep_overlaps, model } = placing;
    let Showing { color, size, label, highlight, title, width } = showing;
    let inputs: Vec<&Path> =
        [Some(&graph), reading.nodes.as_ref(), from.as_ref()].into_iter().flatten().map(PathBuf::as_path).collect();
    let check = |(path, format): &(PathBuf, DrawingFormat)| {
        Output::new(path, inputs.iter().copied()).map(|output| (output, *format))
    };
    let (outputs, sheet) =
        (output.iter().map(check).collect::<Result<Vec<_>, _>>()?, contact_sheet.as_ref().map(check).transpose()?);
    let is_shown = !json && outputs.is_empty();

    let progress = terminal::progress(&format!("Reading {}", graph.display()));
    let (model, weight) = (chartsight::load_preference(model.as_deref())?, reading.weight.take());
    let graph = open(&graph, reading, table.into())?.with_model(model);
    let earlier = from.map(|path| Graph::open_drawing(path).map(|earlier| earlier.network().clone())).transpose()?;
    let (layouts, measure) = (if fast { vec![Layout::Fast] } else { layout.concat() }, is_shown || sheet.is_some());
    let options = DrawOptions {
        layouts,
        seed,
        weight,
        weights,
        pins,
        earlier,
        keep_overlaps,
        measure,
        order,
        color,
        size,
        label,
        highlight,
        title,
        width,
    };
    progress.set_message("Finding the distances");
    let drawing = graph.draw_watched(&options, &|message| progress.set_message(message.to_owned()))?;
    progress.set_message("Writing");
    let mut warnings = drawing.warnings.clone();
    for (output, format) in outputs {
        output.write(&drawing.export_noting(format, &mut warnings)?)?;
    }
    if let Some((output, format)) = sheet {
        output.write(&drawing.export_sheet(format, &mut warnings)?)?;
    }
    progress.finish_and_clear();

    warnings.iter().for_each(|warning| terminal::say("warning", warning));
    if json {
        terminal::print(&drawing.report(&warnings))?;
    } else if is_shown {
        let rows =
            drawing.candidates.iter().filter_map(|one| Some((one.name.to_owned(), one.share, Some(one.measures?))));
        terminal::print(&format!(
            "{}\n\n{}",
            terminal::inert(&drawing.description()),
            crate::prefer::table(rows.collect())
        ))?;
    } else {
        terminal::say("wrote", &drawing.facts.summary(graph.network()));
    }
    Ok(ExitCode::SUCCESS)
}

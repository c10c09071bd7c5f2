//! No input may make a parser panic, hang or take all memory. An input's first line names the parser, and the rest is what it is given.

#![no_main]

use std::sync::LazyLock;

use chartsight::{Data, DrawOptions, DrawingFormat, Figure, Format, Graph, Layout, Request, Step};

static PENGUINS: LazyLock<Data> = LazyLock::new(|| {
    Data::read("penguins", &include_bytes!("../examples/penguins.csv")[..], &Default::default()).unwrap()
});

fn parse(parser: &str, bytes: &[u8]) -> chartsight::Result<()> {
    let text = String::from_utf8_lossy(bytes);
    let draw = |data: &Data, request: &Request| {
        data.chart(&Request { top: 1, ..request.clone() })?
            .charts
            .iter()
            .try_for_each(|own| own.export(Format::Svg).map(drop))
    };
    match parser {
        "table" => Data::read("table", bytes, &Default::default())?.describe().map(drop),
        "question" => {
            draw(&PENGUINS, &Request { turns: text.lines().map(String::from).collect(), ..Request::default() })
        }
        "steps" => draw(
            &PENGUINS,
            &Request {
                steps: Step::ALL
                    .into_iter()
                    .zip(text.lines().map(String::from))
                    .filter(|own| !own.1.is_empty())
                    .collect(),
                ..Request::default()
            },
        ),
        "sentence" => PENGUINS.check(&text, None).map(drop),
        "chart" => {
            Figure::recognise("own.vl.json", bytes)?.iter().try_for_each(|own| own.export(Format::Svg).map(drop))
        }
        "design" => {
            let folder = tempfile::tempdir().unwrap();
            std::fs::write(folder.path().join("design.toml"), bytes).unwrap();
            chartsight::open_study(folder.path()).map(drop)
        }
        // The name of a network's file, whose ending may tell its format.
        name => match Graph::read(name, bytes, &Default::default())? {
            graph if graph.network().len() > 60 => Ok(()),
            graph => graph
                .draw(&DrawOptions { layouts: vec![Layout::Circular], ..DrawOptions::default() })?
                .export(DrawingFormat::Svg)
                .map(drop),
        },
    }
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    if let Some(end) = input.iter().position(|&byte| byte == b'\n') {
        _ = parse(&String::from_utf8_lossy(&input[..end]), &input[end + 1..]);
    }
});

//! The network crate through its public face.

mod anchors;
mod facts;
mod layouts;
mod measures;
mod pictures;
mod reading;
mod writing;

use std::sync::Arc;

use chartsight_network::{Drawing, Layout, Network, Options, Result, Syntax};

fn parse(name: &str, text: &str) -> Result<Network> {
    Network::parse(text, Syntax::of(name, text), &Default::default())
}

fn with(layout: Layout) -> Options {
    Options { layouts: vec![layout], measure: true, ..Options::default() }
}

fn draw(network: &Network, options: &Options) -> Drawing {
    Arc::new(network.clone()).draw(options, &|_| {}).unwrap()
}

/// Each edge as `a-b` or `a>b`.
fn edges(network: &Network) -> String {
    let edge = |edge: &chartsight_network::Edge| {
        edge.ends.map(|end| network.id(end as usize)).join(if edge.directed { ">" } else { "-" })
    };
    network.edges().iter().map(edge).collect::<Vec<_>>().join(" ")
}

/// Any edges at all, loops and parallel ones among them.
fn random_network(random: &mut fastrand::Rng, most_nodes: u32) -> Network {
    let nodes = random.u32(1..=most_nodes);
    let count = random.u32(..=nodes * 2);
    Network::from_edges(nodes as usize, (0..count).map(|_| [random.u32(..nodes), random.u32(..nodes)])).unwrap()
}

/// A random tree with more edges.
fn connected(seed: u64, nodes: u32, extra: u32) -> Network {
    let mut random = fastrand::Rng::with_seed(seed);
    let edge = |at: u32| if at < nodes { [random.u32(..at), at] } else { [random.u32(..nodes), random.u32(..nodes)] };
    Network::from_edges(nodes as usize, (1..nodes + extra).map(edge)).unwrap()
}

fn grid(across: u32, down: u32) -> Network {
    let right = (0..across * down).filter(|at| at % across + 1 < across).map(|at| [at, at + 1]);
    Network::from_edges((across * down) as usize, right.chain((0..across * (down - 1)).map(|at| [at, at + across])))
        .unwrap()
}

fn distance(a: [f64; 2], b: [f64; 2]) -> f64 {
    (a[0] - b[0]).hypot(a[1] - b[1])
}

//! Times `--fast` within one process, for the benchmark: prints the seconds that each file's layout takes.

use std::time::Instant;

use chartsight::{DrawOptions, Graph, Layout};

fn main() -> chartsight::Result<()> {
    let options = DrawOptions { layouts: vec![Layout::Fast], ..DrawOptions::default() };
    for path in std::env::args().skip(1) {
        let graph = Graph::open(path, &Default::default())?;
        let start = Instant::now();
        graph.draw(&options)?;
        println!("{}", start.elapsed().as_secs_f64());
    }
    Ok(())
}

use chartsight_network::{Layout, Network, Options, Pin, Sketch};

use crate::{connected, distance, draw, grid, parse, with};

#[test]
fn pinned_nodes_stand_exactly_where_they_are_told() {
    let places = [("0", [-0.125, 3.5]), ("5", [0.375, 3.5]), ("23", [0.375, 3.8])];
    let pins: Vec<Pin> = places.iter().map(|(id, at)| Pin { id: (*id).into(), at: Some(*at) }).collect();
    for layout in Layout::COMPARED.into_iter().chain([Layout::Auto, Layout::Fast]) {
        for candidate in draw(&grid(6, 4), &Options { pins: pins.clone(), ..with(layout) }).candidates {
            assert_eq!([0, 5, 23].map(|node| candidate.positions[node]), places.map(|(_, at)| at));
            assert!(
                candidate.measures.unwrap().stress < if layout == Layout::Auto { 0.06 } else { 0.25 },
                "{}",
                candidate.name
            );
        }
    }
}

#[test]
fn a_file_can_pin_its_nodes() {
    let network =
        parse("", r#"graph { a [pos="0,0!"]; b [pos="100,50!"]; c [pos="9,9"]; a -- b -- c -- a; d -- e }"#).unwrap();
    let positions = draw(&network, &Options::default()).candidates.remove(0).positions;
    assert_eq!(positions[..2], [[0.0, 0.0], [100.0, -50.0]]);
    assert!((distance(positions[0], positions[2]) / 111.8 - 1.0).abs() < 0.1);
    assert_eq!(draw(&network, &with(Layout::Circular)).best().positions.len(), 5);
    let marked = parse("", "graph { a [x=3 y=0 pinned=1.0]; b [x=50 y=0 pinned=X]; a -- b }").unwrap();
    assert_eq!(draw(&marked, &Options::default()).best().positions, [[3.0, 0.0], [50.0, 0.0]]);
}

#[test]
fn a_changed_network_keeps_its_shape() {
    for (nodes, layout) in [(50, Layout::Auto), (50, Layout::ForceAtlas2), (3000, Layout::Fast)] {
        let network = connected(5, nodes, 12);
        let before = draw(&network, &with(layout));
        let options = Options { earlier: Some(parse("x.json", &before.to_json()).unwrap()), seed: 9, ..with(layout) };
        assert_eq!(draw(&network, &options).best().positions, before.best().positions);

        let more = [[3, nodes], [nodes, nodes + 1], [10, 40]];
        let grown =
            Network::from_edges(nodes as usize + 3, network.edges().iter().map(|edge| edge.ends).chain(more)).unwrap();
        let after = draw(&grown, &options).candidates.remove(0).positions;
        let moved = Vec::from_iter((0..nodes as usize).filter(|&node| after[node] != before.best().positions[node]));
        assert!(moved.iter().all(|node| [10, 40].contains(node)), "{moved:?}");
        assert!(distance(after[3], after[nodes as usize]) < 250.0);
        let [old, new] = [&before.best().positions[..], &after[..nodes as usize]]
            .map(|positions| Sketch::new(&network, positions).unwrap());
        assert!(old.similarity(&new).unwrap() > 0.9);
    }
}

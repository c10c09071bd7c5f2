use chartsight_network::{Layout, Network};

use crate::{draw, parse, random_network, with};

/// The number of components without one edge or one node.
fn components(network: &Network, no_edge: usize, no_node: usize) -> usize {
    let mut part = Vec::from_iter(0..network.len());
    for (_, edge) in
        network.edges().iter().enumerate().filter(|(at, edge)| *at != no_edge && !edge.ends.contains(&(no_node as u32)))
    {
        let [from, to] = edge.ends.map(|end| part[end as usize]);
        part.iter_mut().filter(|own| **own == from).for_each(|own| *own = to);
    }
    (0..network.len()).filter(|&node| part[node] == node && node != no_node).count()
}

#[test]
fn agree_with_removing_each_edge_and_node() {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..300 {
        let (network, none) = (random_network(&mut random, 16), u32::MAX as usize);
        let (facts, all) = (draw(&network, &with(Layout::Circular)).facts, components(&network, none, none));
        assert_eq!(facts.components, all);
        assert_eq!(
            facts.bridges,
            Vec::from_iter((0..network.edges().len()).filter(|&edge| components(&network, edge, none) > all))
        );
        assert_eq!(
            facts.cut_nodes,
            Vec::from_iter((0..network.len()).filter(|&node| components(&network, none, node) > all))
        );
        assert_eq!(facts.degrees.iter().sum::<u32>() as usize, 2 * network.edges().len());
    }
}

#[test]
fn a_ring_of_cliques_has_them_for_communities() {
    let within = (0..30).flat_map(|a| (a / 5 * 5..a).map(move |b| [a, b]));
    let network =
        Network::from_edges(30, within.chain((0..6).map(|clique| [clique * 5, (clique * 5 + 6) % 30]))).unwrap();
    let facts = draw(&network, &with(Layout::Fast)).facts;
    assert!(facts.communities() == 6 && facts.community.chunks(5).all(|clique| clique == [clique[0]; 5]));
    assert!((facts.modularity - (60.0 / 66.0 - 1.0 / 6.0)).abs() < 1e-9);
}

#[test]
fn weights_decide_communities() {
    for (text, [together, apart]) in
        [("a b 1\nb c 9\nc d 1\nd a 9\n", [2, 0]), ("a b 9\nb c 1\nc d 9\nd a 1\n", [0, 2])]
    {
        let network = parse("", text).unwrap();
        for facts in [draw(&network, &with(Layout::Fast)).facts, network.facts()] {
            assert!(facts.community[1] == facts.community[together] && facts.community[1] != facts.community[apart]);
        }
    }
}

#[test]
fn are_in_the_description_of_the_picture() {
    let svg = draw(&parse("", "a b\nb c\nc a\nc <d>\n").unwrap(), &with(Layout::Fast)).scene().to_svg();
    let description = svg.lines().find(|line| line.starts_with("<desc>")).unwrap();
    for fact in
        ["1 component, 1 bridge.", "removed: c – &lt;d&gt;.", "Cut nodes (1): c.", "from 1 to 3 (at c)", "Communities"]
    {
        assert!(description.contains(fact), "{description}");
    }
}

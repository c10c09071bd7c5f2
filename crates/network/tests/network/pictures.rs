use chartsight_network::{Highlight, Layout, Network, Options};
use scene::{Geometry, Rect, Role, Scene, Shape};

use crate::{connected, distance, draw, parse, with};

fn of(scene: &Scene, role: Role) -> Vec<&Shape> {
    scene.shapes.iter().filter(|shape| shape.role == role).collect()
}

fn texts(scene: &Scene, role: Role) -> Vec<&str> {
    let text = |shape: &'_ Shape| matches!(shape.geometry, Geometry::Text(_));
    of(scene, role)
        .into_iter()
        .filter(|shape| text(shape))
        .flat_map(|shape| if let Geometry::Text(text) = &shape.geometry { Some(&*text.content) } else { None })
        .collect()
}

fn disc(shape: &Shape) -> ([f64; 2], f64) {
    (shape.bounds().center(), shape.bounds().width() / 2.0)
}

fn named(network: &Network) -> Network {
    let name = |end: u32| format!("{}{end}", ["Al", "Beatrice", "Constantinople"][end as usize % 3]);
    let lines: String = network.edges().iter().map(|edge| edge.ends.map(name).join(" ") + "\n").collect();
    parse("", &lines).unwrap()
}

#[test]
fn nothing_overlaps_or_leaves_the_page() {
    let layouts = Layout::ALL.map(|(layout, _)| layout).into_iter().filter(|&layout| layout != Layout::Matrix);
    for (seed, layout) in (0..42).zip(layouts.cycle()) {
        let nodes = [9, 60, 500][seed as usize / 14];
        let options = Options {
            width: (seed % 3 == 0).then_some(520),
            size: (seed % 2 == 0).then(|| "degree".into()),
            ..with(layout)
        };
        let scene = draw(&named(&connected(seed, nodes, nodes / 2)), &options).scene();
        let page = Rect::between([0.0; 2], [scene.width, scene.height]);
        assert!(scene.shapes.iter().all(|shape| page.contains(&shape.bounds())), "{layout:?} {seed}");
        let discs: Vec<_> = of(&scene, Role::Node).into_iter().map(disc).collect();
        let has_room = discs.iter().all(|(_, radius)| *radius > 1.0);
        let is_apart = |a: usize, b: usize| distance(discs[a].0, discs[b].0) >= discs[a].1 + discs[b].1;
        assert!(!has_room || (0..discs.len()).all(|a| (0..a).all(|b| is_apart(a, b))), "{layout:?} {seed}");
        let is_text = |shape: &&Shape| matches!(shape.geometry, Geometry::Text(_));
        let labels: Vec<Rect> = of(&scene, Role::MarkLabel).into_iter().filter(is_text).map(Shape::bounds).collect();
        assert!(!labels.is_empty() && (0..labels.len()).all(|a| (0..a).all(|b| !labels[a].overlaps(&labels[b]))));
        let gap = |label: &Rect, [x, y]: [f64; 2]| {
            distance([x, y], [x.clamp(label.left, label.right), y.clamp(label.top, label.bottom)])
        };
        assert!(labels.iter().all(|label| discs.iter().all(|&(at, radius)| radius < 2.5 || gap(label, at) >= radius)));
    }
}

#[test]
fn the_busiest_node_is_labelled_first() {
    let drawing = draw(&named(&connected(1, 900, 100)), &with(Layout::Fast));
    let (scene, busiest) = (drawing.scene(), (0..900).rev().max_by_key(|&node| drawing.facts.degrees[node]).unwrap());
    assert_eq!(texts(&scene, Role::MarkLabel)[0], drawing.network.id(busiest));
    assert!(texts(&scene, Role::Note)[0].contains("of 900 nodes are labelled"));
}

#[test]
fn arrows_touch_their_targets_and_parallel_edges_part() {
    let network = parse("", "digraph { a -> b; a -> b; b -> a; b -> b; b -> c; a -> c; c -> d [dir=none] }").unwrap();
    for layout in [Layout::Fast, Layout::Layered] {
        let scene = draw(&network, &with(layout)).scene();
        let (mut tips, nodes) = (Vec::new(), of(&scene, Role::Node));
        for shape in of(&scene, Role::Edge) {
            if let Geometry::Polygon(head) = &shape.geometry {
                let (center, radius) = disc(nodes[network.edges()[shape.datum.unwrap()].ends[1] as usize]);
                assert!(
                    (distance(head[1], center) - radius).abs() < 1.5
                        && tips.iter().all(|&tip| distance(tip, head[1]) > 0.5)
                );
                tips.push(head[1]);
            }
        }
        assert_eq!(tips.len(), 6);
    }
}

#[test]
fn colour_and_size_have_keys() {
    let network =
        parse("", "graph { a [team=red age=10]; b [team=blue age=40]; c [age=25]; a -- b [weight=3]; b -- c }")
            .unwrap();
    let scene = |color: &str| {
        draw(&network, &Options { color: Some(color.into()), size: Some("Age".into()), ..with(Layout::Fast) }).scene()
    };
    assert_eq!(
        texts(&scene("team"), Role::Legend),
        ["team", "blue", "red", "No value", "weight", "1", "3", "age", "4", "20"]
    );
    assert_eq!(texts(&scene("age"), Role::Legend)[..3], ["age", "10", "40"]);
    let radii: Vec<f64> = of(&scene("community"), Role::Node).into_iter().map(|node| disc(node).1).collect();
    assert!((radii[1] / radii[0] - 2.0).abs() < 1e-3, "areas follow the values: {radii:?}");
}

#[test]
fn the_proof_of_a_bridge_is_its_edge_and_its_two_sides() {
    let picture = |text| {
        draw(&parse("", text).unwrap(), &Options { highlight: Some(Highlight::Bridges), ..with(Layout::Fast) }).scene()
    };
    let scene = picture("a b\nb c\nc a\nc d\nd e\ne f\nf d\n");
    let (edges, fills) = (of(&scene, Role::Edge), Vec::from_iter(of(&scene, Role::Node).iter().map(|node| node.fill)));
    assert!(
        edges[6].datum == Some(3)
            && edges[..6].iter().all(|edge| edge.stroke.unwrap().width < edges[6].stroke.unwrap().width)
    );
    assert!(fills[..3] == [fills[0]; 3] && fills[3..] == [fills[3]; 3] && fills[0] != fills[3]);
    assert_eq!(texts(&picture("a b\nb c\nc a\n"), Role::Legend), ["No bridge"]);
}

#[test]
fn edges_are_labelled_where_there_is_room() {
    let scene =
        draw(&parse("", "digraph { a -> b [label=go]; b -> a [label=back]; b -> c }").unwrap(), &with(Layout::Fast))
            .scene();
    assert_eq!(texts(&scene, Role::MarkLabel), ["b", "a", "c", "go", "back"]);
}

#[test]
fn a_matrix_has_a_cell_for_each_way_of_each_edge() {
    let scene =
        draw(&parse("", "digraph { a -> b; b -> c [dir=none]; c -> c }").unwrap(), &with(Layout::Matrix)).scene();
    assert_eq!((of(&scene, Role::Edge).len(), texts(&scene, Role::TickLabel).len()), (4, 6));
}

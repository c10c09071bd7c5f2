use std::f64::consts::PI;

use chartsight_network::{Layout, Measures, Network, Options, Sketch, Weights};
use scene::Rect;

use crate::{connected, distance, draw, grid, parse, random_network, with};

fn measures(network: &Network, layout: Layout) -> Measures {
    draw(network, &with(layout)).best().measures.unwrap()
}

#[test]
fn every_layout_places_any_network() {
    let mut random = fastrand::Rng::with_seed(2);
    for round in 0..12 {
        let network = if round == 0 { Network::default() } else { random_network(&mut random, round * 4) };
        for (layout, names) in Layout::ALL {
            assert_eq!(names[0].parse::<Layout>().unwrap().name(), names[0]);
            let drawing = draw(&network, &with(layout));
            let positions = &drawing.best().positions;
            assert!(positions.len() == network.len() && positions.as_flattened().iter().all(|value| value.is_finite()));
            assert!(
                (0..positions.len()).all(|a| (0..a).all(|b| distance(positions[a], positions[b]) > 1.0)),
                "{layout:?}"
            );
            assert!(![drawing.scene(), drawing.contact_sheet()].iter().any(|scene| scene.to_svg().contains("NaN")));
        }
    }
}

#[test]
fn every_free_layout_unfolds_a_grid() {
    for layout in Layout::COMPARED.into_iter().chain([Layout::Sgd, Layout::Fast]) {
        // Forces from a random start sometimes end with a twist.
        let tries = (0..8).map(|seed| draw(&grid(6, 4), &Options { seed, ..with(layout) }).best().measures.unwrap());
        let found = tries.min_by(|a, b| a.stress.total_cmp(&b.stress)).unwrap();
        assert!(found.crossings == 0.0 && found.stress < 0.07, "{layout:?}: {found:?}");
    }
}

#[test]
fn the_sparse_model_comes_near_the_full_one() {
    for network in [grid(60, 45), connected(1, 2700, 300)] {
        let [full, fast, sparse, scaled] = [Layout::Sgd, Layout::Fast, Layout::SparseSgd, Layout::PivotMds]
            .map(|layout| measures(&network, layout).stress);
        assert!(fast < 1.03 * full && sparse < 1.1 * full && sparse < 0.9 * scaled, "{full} {fast} {sparse} {scaled}");
    }
}

#[test]
fn the_spectral_layout_of_a_grid_is_two_cosines() {
    for (across, down) in [(9, 7), (45, 31)] {
        let (network, wave) =
            (grid(across, down), |at: u32, count: u32| (PI * (f64::from(at) + 0.5) / f64::from(count)).cos());
        let exact: Vec<_> = (0..across * down).map(|at| [wave(at % across, across), wave(at / across, down)]).collect();
        let drawing = draw(&network, &Options { keep_overlaps: true, ..with(Layout::Spectral) });
        let [exact, found] =
            [&exact, &drawing.best().positions].map(|positions| Sketch::new(&network, positions).unwrap());
        assert!(exact.similarity(&found).unwrap() > 0.999);
    }
}

#[test]
fn refining_trades_a_little_stress_for_many_crossings() {
    let (mut stress, mut crossings, mut touching) = ([0.0; 2], [0.0; 2], [0.0; 2]);
    for seed in 0..8 {
        for (at, candidate) in draw(&connected(seed, 60, 18), &Options::default()).candidates[..2].iter().enumerate() {
            let found = candidate.measures.unwrap();
            (stress[at], crossings[at], touching[at]) =
                (stress[at] + found.stress, crossings[at] + found.crossings, touching[at] + found.edge_occlusion);
        }
    }
    assert!(
        stress[1] < 1.08 * stress[0] && crossings[1] < 0.75 * crossings[0] && touching[1] < 0.5 * touching[0],
        "{stress:?} {crossings:?} {touching:?}"
    );
}

#[test]
fn the_number_of_threads_changes_nothing_and_the_seed_does() {
    let cases = [
        (connected(1, 40, 9), Layout::Auto),
        (connected(2, 2600, 200), Layout::Auto),
        (connected(3, 1100, 50), Layout::Sfdp),
        (connected(4, 400, 50), Layout::Neato),
    ];
    for (network, layout) in cases {
        let run = |threads, seed| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            let drawing = pool.install(|| draw(&network, &Options { seed, ..with(layout) }));
            (
                Vec::from_iter(drawing.candidates.iter().map(|candidate| candidate.positions.clone())),
                drawing.report(&[]),
            )
        };
        assert!(run(1, 0) == run(5, 0) && run(2, 0).0 != run(2, 1).0);
    }
}

#[test]
fn components_do_not_overlap() {
    let mut random = fastrand::Rng::with_seed(3);
    for layout in [Layout::Fast, Layout::Spring, Layout::Layered].into_iter().cycle().take(30) {
        let sizes: Vec<u32> = (0..random.usize(2..30)).map(|_| random.u32(1..12)).collect();
        let starts: Vec<u32> = (0..=sizes.len()).map(|at| sizes[..at].iter().sum()).collect();
        let edges: Vec<_> = starts
            .windows(2)
            .flat_map(|span| (span[0] + 1..span[1]).map(|node| [span[0] + (node - span[0]) / 3, node]))
            .collect();
        let drawing = draw(&Network::from_edges(starts[sizes.len()] as usize, edges).unwrap(), &with(layout));
        let around = |span: &[u32]| {
            Rect::around(drawing.best().positions[span[0] as usize..span[1] as usize].to_vec()).grown(5.0)
        };
        let boxes: Vec<Rect> = starts.windows(2).map(around).collect();
        assert!((0..boxes.len()).all(|a| (0..a).all(|b| !boxes[a].overlaps(&boxes[b]))));
    }
}

#[test]
fn a_weight_is_a_width_a_strength_or_a_length() {
    let network = parse("", "a b 1\nb c 4\n").unwrap();
    for (weights, ratio) in [(Weights::Width, 1.0), (Weights::Strength, 0.5), (Weights::Length, 4.0)] {
        let positions = draw(&network, &Options { weights, ..with(Layout::Fast) }).candidates.remove(0).positions;
        let found = distance(positions[1], positions[2]) / distance(positions[0], positions[1]);
        assert!((found / ratio - 1.0).abs() < 0.05, "{weights:?}: {found}");
    }
}

#[test]
fn layers_point_down_and_trees_do_not_cross() {
    for seed in 0..10 {
        let tree = connected(seed, 50, 0);
        assert_eq!(
            [Layout::Layered, Layout::Circular].map(|layout| draw(
                &tree,
                &Options { order: Some("none".into()), ..with(layout) }
            )
            .best()
            .measures
            .unwrap()
            .crossings),
            [0.0; 2]
        );
        let forwards = connected(seed, 40, 30)
            .edges()
            .iter()
            .map(|edge| [edge.ends[0].min(edge.ends[1]), edge.ends[0].max(edge.ends[1])])
            .collect::<Vec<_>>();
        let mut acyclic = Network::from_edges(40, forwards.iter().copied().filter(|[a, b]| a != b)).unwrap();
        acyclic.set_directed(true);
        let positions = draw(&acyclic, &with(Layout::Layered)).candidates.remove(0).positions;
        assert!(
            acyclic
                .edges()
                .iter()
                .all(|edge| positions[edge.ends[0] as usize][1] < positions[edge.ends[1] as usize][1])
        );
    }
}

#[test]
fn a_matrix_can_be_ordered_by_an_attribute() {
    let network = parse("", "graph { a [side=2]; b [side=10]; c [side=2]; d [side=1]; a -- b -- c -- d }").unwrap();
    let rows =
        draw(&network, &Options { order: Some("side".into()), ..with(Layout::Matrix) }).candidates.remove(0).positions;
    assert_eq!([rows[3], rows[1]], [[0.0, 0.0], [216.0, 216.0]]);
}

#[test]
fn what_a_layout_cannot_do_is_refused_by_name() {
    let refusal =
        |network: Network, options| std::sync::Arc::new(network).draw(&options, &|_| {}).unwrap_err().to_string();
    assert!(refusal(grid(200, 100), with(Layout::Neato)).contains("up to 15,000 nodes, and one has 20,000"));
    assert!(
        refusal(grid(2, 2), Options { color: Some("age".into()), ..Options::default() })
            .contains("no node attribute \"age\"")
    );
    assert!(
        refusal(parse("", "a b -1\n").unwrap(), Options { weights: Weights::Length, ..Options::default() })
            .contains("negative")
    );
}

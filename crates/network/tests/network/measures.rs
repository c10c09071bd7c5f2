use chartsight_network::{Layout, Network, Sketch};

use crate::{connected, distance, draw, grid, with};

#[test]
fn of_a_square_with_its_diagonals_are_as_reckoned_by_hand() {
    let network = Network::from_edges(4, [[0, 1], [1, 2], [2, 3], [3, 0], [0, 2], [1, 3], [1, 0], [2, 2]]).unwrap();
    let found = Sketch::new(&network, &[[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]]).unwrap().measures();
    let mean = (4.0 + 2.0 * 2f64.sqrt()) / 6.0;
    let pairs = [
        (found.stress, 1.0 - mean * mean / (8.0 / 6.0)),
        (found.crossings, 1.0),
        (found.crossing_angle, 90.0),
        (found.angular_resolution, 45.0 / 120.0),
        (found.edge_length_spread, (8.0 / 6.0 - mean * mean).sqrt() / mean),
        (found.neighbourhood_preservation, 1.0),
        (found.node_occlusion + found.edge_occlusion, 0.0),
        (found.symmetry, 1.0),
    ];
    assert!(pairs.iter().all(|(found, exact)| (found - exact).abs() < 1e-4), "{pairs:?}");
}

#[test]
fn a_node_on_an_edge_is_occlusion_and_no_crossing() {
    let network = Network::from_edges(4, [[0, 1], [2, 3]]).unwrap();
    let found = Sketch::new(&network, &[[0.0, 0.0], [2.0, 0.0], [1.0, 0.0], [1.0, 2.0]]).unwrap().measures();
    assert_eq!((found.crossings, found.edge_occlusion), (0.0, 0.25));
}

#[test]
fn do_not_depend_on_scale_place_or_mirroring() {
    let network = connected(1, 40, 20);
    let sketch = Sketch::new(&network, &draw(&network, &with(Layout::Fdp)).best().positions).unwrap();
    for scale in [1e-200, 1.0, 1e200] {
        let other = sketch.moved(|[x, y]| [(y + 1e3) * scale, x * scale]);
        let [own, moved] = [&sketch, &other].map(|one| one.measures().written());
        assert_eq!(own, moved);
        assert!(sketch.similarity(&other).unwrap() > 0.999_99);
    }
    let heap = sketch.moved(|_| [3.0, 3.0]).measures();
    assert_eq!((heap.stress, heap.node_occlusion), (1.0, 1.0));
}

#[test]
fn procrustes_tells_like_layouts_from_unlike() {
    let network = grid(7, 5);
    let sketch = |layout| Sketch::new(&network, &draw(&network, &with(layout)).best().positions).unwrap();
    assert!(sketch(Layout::Neato).similarity(&sketch(Layout::KamadaKawai)).unwrap() > 0.99);
    assert!(sketch(Layout::Neato).similarity(&sketch(Layout::Circular)).unwrap() < 0.9);
    assert_eq!(sketch(Layout::Neato).similarity(&Sketch::new(&grid(5, 7), &[[0.0; 2]; 35]).unwrap()), None);
}

#[test]
fn estimates_come_near_the_truth() {
    let mut random = fastrand::Rng::with_seed(1);
    let positions: Vec<[f64; 2]> = (0..4000).map(|_| [random.f64(), random.f64()]).collect();
    let pairs = Network::from_edges(4000, (0..2000).map(|at| [2 * at, 2 * at + 1])).unwrap();
    let found = Sketch::new(&pairs, &positions).unwrap().measures();
    // Two random segments in a square cross with a chance of 25/108.
    assert!(
        found.estimated && (found.crossings / (2000.0 * 1999.0 / 2.0 * 25.0 / 108.0) - 1.0).abs() < 0.15,
        "{found:?}"
    );
    assert!(distance([found.edge_length_spread, 0.0], [0.2479 / 0.5214, 0.0]) < 0.02);
}

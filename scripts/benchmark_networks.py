"""Times and scores Chartsight's layouts beside s_gd2 and Graphviz, in one run.

Usage: benchmark_networks.py [--small FOLDER]... [--large FOLDER] [--million]

Small graphs are GraphML and are reported as means. Large ones are Matrix Market and are reported one by one.
"""

import argparse
import json
import random
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import igraph
import numpy as np
import s_gd2
from numpy.typing import NDArray

RELEASE = Path(__file__).parent.parent / "target" / "release"
# s_gd2 over all pairs takes two minutes at this size, and sfdp far longer than the others beyond it.
MOST_NODES_FOR_SLOW_PEERS = 12_000

Positions = NDArray[np.float64]
# Positions in the order of the nodes, and seconds.
Run = tuple[Positions, float]


def load(path: Path) -> igraph.Graph:
    """The simple undirected graph, with Chartsight's id of each node."""
    if path.suffix == ".graphml":
        graph = igraph.Graph.Read_GraphML(str(path)).as_undirected()
    else:
        rows = np.loadtxt(path, comments="%", usecols=(0, 1), dtype=int)
        graph = igraph.Graph(rows[0, 0], rows[1:] - 1)
        graph.vs["id"] = [str(node + 1) for node in range(graph.vcount())]
    return graph.simplify()


def stress(graph: igraph.Graph, positions: Positions) -> float:
    """The mean of (scale * drawn / hops - 1)^2 at the best scale, from 200 seeded sources above 5,000 nodes."""
    nodes = range(graph.vcount())
    moments = np.zeros(3)
    for source in nodes if len(nodes) <= 5000 else random.Random(1).sample(nodes, 200):
        hops = np.array(graph.distances(source)[0], dtype=float)
        joined = (hops > 0) & (hops < np.inf)
        ratios = np.hypot(*(positions[joined] - positions[source]).T) / hops[joined]
        moments += [len(ratios), ratios.sum(), ratios @ ratios]
    return float(1 - moments[1] ** 2 / (moments[0] * moments[2]))


def crossings(graph: igraph.Graph, positions: Positions) -> int:
    """Two edges cross when each has its ends on opposite sides of the other."""
    first, second = (positions[:, 0] + 1j * positions[:, 1])[np.array(graph.get_edgelist()).T]
    way = np.conj(second - first)[:, None]
    offsets = [ends - first[:, None] for ends in (first, second)]
    sides = [way.real * offset.imag + way.imag * offset.real for offset in offsets]
    parts = sides[0] * sides[1] < 0
    return int((parts & parts.T).sum() // 2)


def chartsight(path: Path, graph: igraph.Graph, *flags: str) -> Run:
    start = time.perf_counter()
    reply = subprocess.run([RELEASE / "chartsight", "draw", path, "--json", *flags], check=True, capture_output=True)
    seconds = time.perf_counter() - start
    positions = json.loads(reply.stdout)["positions"]
    return np.array([positions[name] for name in graph.vs["id"]]), seconds


def sgd(graph: igraph.Graph, layout: Callable[..., Positions], *pivots: int) -> Run:
    ends = np.array(graph.get_edgelist(), dtype=np.int32).T.copy()
    start = time.perf_counter()
    return layout(*ends, *pivots, random_seed=1), time.perf_counter() - start


def graphviz(graph: igraph.Graph, program: str) -> Run:
    """Without overlap removal or edge routing, which are not what is compared."""
    lines = [f"{node}" for node in range(graph.vcount())] + [f"{a}--{b}" for a, b in graph.get_edgelist()]
    source = "graph{overlap=true splines=none node[shape=point] " + ";".join(lines) + "}"
    start = time.perf_counter()
    plain = subprocess.run([program, "-Tplain"], input=source, check=True, capture_output=True, text=True).stdout
    seconds = time.perf_counter() - start
    return np.array([line.split()[2:4] for line in plain.splitlines() if line[:4] == "node"], dtype=float), seconds


def small(folder: Path) -> None:
    paths = sorted(folder.glob("*.graphml"))
    rows: dict[str, list[tuple[float, float, int]]] = {}
    for path in paths:
        graph = load(path)
        runs = {
            "s_gd2, in process": sgd(graph, s_gd2.layout),
            "neato": graphviz(graph, "neato"),
            "--fast": chartsight(path, graph, "--fast"),
            "auto": chartsight(path, graph),
        }
        for name, (positions, seconds) in runs.items():
            rows.setdefault(name, []).append((seconds, stress(graph, positions), crossings(graph, positions)))
    for name, each in rows.items():
        (seconds, mean, count), slowest = np.mean(each, axis=0), max(each)[0]
        print(f"{folder.name} {name}: {seconds * 1e3:.2f} ms, at most {slowest * 1e3:.0f}; {mean:.5f}; {count:.1f}")
    inside = subprocess.run([RELEASE / "examples" / "layouts", *paths], check=True, capture_output=True).stdout
    print(f"{folder.name} --fast, in process: {statistics.mean(map(float, inside.split())) * 1e3:.2f} ms", flush=True)


def large(path: Path, scratch: Path, has_peers: bool) -> None:
    graph = load(path)
    ours = {"--fast": ["--fast"], "auto": [], "auto with PNG": ["-o", str(scratch / "drawing.png")]}
    runs: dict[str, Run] = {}
    for name, flags in ours.items():
        tries = [chartsight(path, graph, *flags) for _ in range(3)]
        runs[name] = tries[0][0], statistics.median(seconds for _, seconds in tries)
    is_modest = graph.vcount() <= MOST_NODES_FOR_SLOW_PEERS
    if not has_peers:
        runs["pivotmds"] = chartsight(path, graph, "--layout", "pivotmds")
    if has_peers and graph.is_connected():
        runs["s_gd2 sparse"] = sgd(graph, s_gd2.layout_sparse, 200)
    if is_modest and graph.is_connected():
        runs["s_gd2"] = sgd(graph, s_gd2.layout)
    if is_modest:
        runs["sfdp"] = graphviz(graph, "sfdp")
    for name, (positions, seconds) in runs.items():
        score = "" if name.endswith("PNG") else f"; {stress(graph, positions):.5f}"
        print(f"{path.stem} {name}: {seconds:.3f} s{score}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--small", type=Path, action="append", default=[])
    parser.add_argument("--large", type=Path)
    parser.add_argument("--million", action="store_true", help="also a made-up mesh and scale-free graph")
    arguments = parser.parse_args()
    print("graph program: time; stress; crossings")
    for folder in arguments.small:
        small(folder)
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        for path in sorted(arguments.large.glob("*.mtx")) if arguments.large else []:
            large(path, scratch, has_peers=True)
        random.seed(2)
        makers: dict[str, Callable[[], igraph.Graph]] = {
            "mesh": lambda: igraph.Graph.Lattice([1250, 800], circular=False),
            "scale-free": lambda: igraph.Graph.Barabasi(1_000_000, 3),
        }
        for kind, make in makers.items() if arguments.million else []:
            edges, path = np.array(make().get_edgelist()) + 1, scratch / f"{kind}.mtx"
            header = f"%%MatrixMarket matrix coordinate pattern symmetric\n1000000 1000000 {len(edges)}"
            np.savetxt(path, edges, fmt="%d", header=header, comments="")
            large(path, scratch, has_peers=False)


if __name__ == "__main__":
    main()

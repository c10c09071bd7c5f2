"""Has NetworkX, igraph and Graphviz write networks for Chartsight to read, and open the files that it writes.

Usage: check_networks.py CHARTSIGHT
"""

import json
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import igraph
import networkx as nx

ODD_NAME = 'Zoë "Z" <&> Ω'


def require(holds: bool, claim: str) -> None:
    if not holds:
        sys.exit(f"not true: {claim}")


def run(*command: str | Path) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, encoding="utf-8").stdout


def draw(*arguments: str | Path) -> dict[str, Any]:
    return dict(json.loads(run(sys.argv[1], "draw", "--json", *arguments)))


def check_reading(graph: nx.Graph, folder: Path) -> None:
    """Whoever wrote the file, the counts and the facts are those that NetworkX finds."""
    other = igraph.Graph.from_networkx(graph, vertex_attr_hashable="name")
    writers: dict[str, Callable[[str], object]] = {
        "nx.graphml": lambda path: nx.write_graphml(graph, path),
        "nx.gexf": lambda path: nx.write_gexf(graph, path),
        "nx.gml": lambda path: nx.write_gml(graph, path),
        "nx.net": lambda path: nx.write_pajek(nx.Graph(graph.edges), path),
        "nx.edges.gz": lambda path: nx.write_edgelist(graph, path),
        "nx.adjlist": lambda path: nx.write_adjlist(graph, path),
        "nx.json": lambda path: Path(path).write_text(json.dumps(nx.node_link_data(graph))),
        "adjacency.json": lambda path: Path(path).write_text(json.dumps(nx.adjacency_data(graph))),
        "nx.cyjs": lambda path: Path(path).write_text(json.dumps(nx.cytoscape_data(graph))),
        "igraph.graphml": other.write_graphml,
        "igraph.gml": other.write_gml,
        "igraph.net": other.write_pajek,
        "igraph.dot": other.write_dot,
        "igraph.ncol": other.write_ncol,
        "igraph.txt": other.write_adjacency,
        "graphviz.gv": lambda path: run("dot", "-Txdot", folder / "igraph.dot", "-o", path),
    }
    expected = [len(graph), graph.size(), len(list(nx.bridges(graph))), len(list(nx.articulation_points(graph)))]
    for name, write in writers.items():
        write(str(folder / name))
        found = draw(folder / name, "--fast")
        counts = [found["nodes"], found["edges"], len(found["facts"]["bridges"]), len(found["facts"]["cut_nodes"])]
        require(counts == expected and not found["directed"], f"{name} gives {expected}, not {counts}")
    facts = draw(folder / "nx.graphml")["facts"]
    modularity = nx.community.modularity(graph, facts["communities"])
    require(abs(facts["modularity"] - modularity) < 1e-5, f"the modularity is {modularity}")


def check_writing(graph: nx.Graph, folder: Path) -> None:
    """Each tool finds the nodes, edges, attributes and positions."""
    graph = nx.relabel_nodes(graph, {"Valjean": ODD_NAME})
    nx.write_graphml(graph, folder / "in.graphml")
    files = {ending: folder / f"out.{ending}" for ending in ("graphml", "gexf", "json", "dot")}
    x, y = draw(folder / "in.graphml", *(f"--output={file}" for file in files.values()))["positions"][ODD_NAME]
    opened = {
        "graphml": nx.read_graphml(files["graphml"]),
        "gexf": nx.read_gexf(files["gexf"]),
        "json": nx.node_link_graph(json.loads(files["json"].read_text(encoding="utf-8"))),
    }
    for ending, again in opened.items():
        node = again.nodes[ODD_NAME]
        place = node["viz"]["position"] if ending == "gexf" else node
        require([place["x"], place["y"]] == [x, y if ending == "json" else -y], f"{ending} has the position")
        require(node["age"] == 7 and again.size("weight") == graph.size("weight"), f"{ending} has the attributes")
    vertex = igraph.Graph.Read_GraphML(str(files["graphml"])).vs[list(graph).index(ODD_NAME)]
    require([vertex["x"], vertex["age"]] == [x, 7], "igraph has the position and the attribute")

    ours = draw(files["dot"], "--from", files["dot"])["positions"]
    drawn = json.loads(run("dot", "-Tjson", files["dot"]))
    theirs = {node["name"]: float(node["pos"].split(",")[0]) for node in drawn["objects"]}
    shifts = [theirs[name] - place[0] for name, place in ours.items()]
    require(len(drawn["edges"]) == graph.size() and max(shifts) - min(shifts) < 0.1, "Graphviz keeps the positions")


def main() -> None:
    graph = nx.les_miserables_graph()
    nx.set_node_attributes(graph, {node: len(node) for node in graph}, "age")
    with tempfile.TemporaryDirectory() as folder:
        check_reading(graph, Path(folder))
        check_writing(graph, Path(folder))
    print("NetworkX, igraph and Graphviz agree.")


if __name__ == "__main__":
    main()

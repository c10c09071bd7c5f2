"""Times the bridge study: its making beside NetworkX with Matplotlib, and a run on an instant server."""

import asyncio
import itertools
import json
import random
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from pathlib import Path

import matplotlib.pyplot as plt
import networkx as nx

PIXELS = 768


def part(size: tuple[int, int], numbers: random.Random) -> nx.Graph:
    nodes = numbers.randint(*size)
    while not nx.is_k_edge_connected(graph := nx.barabasi_albert_graph(nodes, 3, numbers), 3):
        pass
    return graph


def peer(folder: Path) -> None:
    """The same 200 graphs' 600 pictures, at the same size, and their 4,000 prompts."""
    numbers, sizes, prompts = random.Random(0), [(12, 18), (32, 38)], []
    figure = plt.figure(figsize=(PIXELS / 100, PIXELS / 100), dpi=100)
    for number, (_, one, other, links) in enumerate(itertools.product(range(25), sizes, sizes, (1, 2))):
        near, far = part(one, numbers), part(other, numbers)
        graph = nx.disjoint_union(near, far)
        ends = [numbers.sample(range(len(near)), links), numbers.sample(range(len(near), len(graph)), links)]
        graph.add_edges_from(zip(*ends, strict=True))
        ordered, shuffled = (
            nx.to_numpy_array(graph, order, dtype=int) for order in (None, numbers.sample(list(graph), len(graph)))
        )
        texts = ["\n".join(" ".join(map(str, row)) for row in matrix.tolist()) for matrix in (ordered, shuffled)]
        prompts += [f"{variant}{texts[configuration != 1]}" for configuration in range(5) for variant in range(4)]
        for name in ("matrix", "circular", "spring"):
            axes = figure.add_axes((0, 0, 1, 1))
            if name == "matrix":
                axes.imshow(ordered, cmap="Greys")
            else:
                places = nx.circular_layout(graph) if name == "circular" else nx.spring_layout(graph, seed=number)
                nx.draw(graph, places, axes, node_size=60)
            figure.savefig(folder / f"{number}-{name}.png")
            figure.clear()
    assert len(prompts) == 4000


async def answer(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
    try:
        while head := (await reader.readuntil(b"\r\n\r\n")).lower():
            await reader.readexactly(int(head.split(b"content-length:")[1].split()[0]))
            reply = f"ANSWER: {random.choice('AB')} | CONFIDENCE: {random.randint(1, 5)}"
            body = json.dumps({"choices": [{"message": {"content": reply}, "finish_reason": "stop"}]}).encode()
            writer.write(b"HTTP/1.1 200 OK\r\ncontent-length: %d\r\n\r\n%b" % (len(body), body))
    except (asyncio.IncompleteReadError, ConnectionError):
        writer.close()


def serve() -> int:
    """Starts a server that answers at once, and gives its port."""
    loop = asyncio.new_event_loop()
    server = loop.run_until_complete(asyncio.start_server(answer, "127.0.0.1", 0, limit=1 << 22))
    threading.Thread(target=loop.run_forever, daemon=True).start()
    return int(server.sockets[0].getsockname()[1])


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def main(program: str) -> None:
    plt.switch_backend("agg")
    with tempfile.TemporaryDirectory() as name:
        folder, model = Path(name), ["--model", "openai/instant", "--base-url", f"http://127.0.0.1:{serve()}/v1"]

        def study(*arguments: str) -> float:
            return seconds(lambda: subprocess.run([program, "study", *arguments], check=True, capture_output=True))

        ours, theirs = study("new", "bridges", f"{folder}/study"), seconds(lambda: peer(folder))
        print(
            f"4,000 trials and their pictures: {ours:.2f} s, against {theirs:.1f} s: {theirs / ours:.0f} times as fast"
        )
        design = folder / "study/design.toml"
        design.write_text(design.read_text().replace("samples = 1 ", "samples = 25"))
        print(f"100,000 answers: {100_000 / study('run', f'{folder}/study', *model):.0f} a second")


if __name__ == "__main__":
    main(sys.argv[1])

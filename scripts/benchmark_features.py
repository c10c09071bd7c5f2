"""Times each feature through the command, the library, HTTP and MCP, at three sizes of input.

Build first with `cargo build --release --bins --examples`. The inputs are made up from a seed. Each time is from the
file to the result, so HTTP's holds the upload, and no run finds another's work in a cache.
"""

import asyncio
import json
import random
import statistics
import sys
import tempfile
import time
import urllib.request
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import NamedTuple

from benchmark import RELEASE, ROOT, printed
from check_mcp import connected

PROGRAM = str(RELEASE / "chartsight")
QUESTION, SENTENCE = "typical wait by clinic and triage", "Harbour has the highest average wait."
SIZES = {"table": [2000, 200_000, 2_000_000], "chart": [12, 1000, 10_000], "graph": [60, 10_000, 100_000]}
UNITS = {"table": "rows", "chart": "bars", "graph": "nodes", "drawing": "nodes"}


class Feature(NamedTuple):
    """What it reads, and how each interface is asked. An empty one does not offer it."""

    name: str
    kind: str
    text: str
    command: list[str]
    route: tuple[str, dict[str, object]] | None
    tool: tuple[str, dict[str, object]] | None


FEATURES = [
    Feature("describe", "table", "", [], ("table", {}), ("describe_table", {})),
    Feature(
        "chart",
        "table",
        QUESTION,
        [QUESTION, "-o", "out.png"],
        ("chart-file", {"turns": [QUESTION], "top": 1, "format": "png"}),
        ("chart", {"question": QUESTION}),
    ),
    Feature(
        "check",
        "table",
        SENTENCE,
        [SENTENCE],
        ("check", {"turns": ["wait by clinic"], "top": 1, "text": SENTENCE}),
        ("check_sentence", {"sentence": SENTENCE}),
    ),
    Feature("render", "chart", "", ["-o", "out.png"], ("chart-file", {"format": "png"}), ("chart", {})),
    Feature("read", "chart", "", ["--json"], ("reading", {}), ("read_chart", {})),
    Feature("look", "chart", "", ["--json"], ("attention", {}), None),
    Feature("facts", "graph", "", [], None, ("network_facts", {})),
    Feature("draw", "graph", "", ["-o", "out.png"], ("network-file", {"format": "png"}), ("draw_network", {})),
    Feature("prefer", "drawing", "", ["FILE"], None, None),
]


def make(kind: str, size: int, folder: Path) -> Path:
    dice, path = random.Random(size), folder / f"{kind}-{size}.{ {'table': 'csv', 'graph': 'txt'}.get(kind, 'json') }"
    clinics = ["Harbour", "Hillside", "Old Town", "Riverside", "Airport", "University"]
    if path.exists():
        return path
    with path.open("w") as file:
        if kind == "table":
            file.write("visit,arrived,clinic,triage,age,wait (min)\n")
            for at in range(size):
                day, triage = (
                    f"{2022 + at % 3}-{dice.randint(1, 12):02}-{dice.randint(1, 28):02}",
                    dice.choice(["Low", "Medium", "High"]),
                )
                file.write(
                    f"V{at},{day},{dice.choice(clinics)},{triage},{dice.randint(0, 99)},{dice.expovariate(0.03):.1f}\n"
                )
        elif kind == "chart":
            rows = [
                {"ward": f"Ward {at // 2}", "shift": ["Day", "Night"][at % 2], "beds": dice.randint(5, 90)}
                for at in range(size)
            ]
            fields = {
                "x": {"field": "ward"},
                "y": {"field": "beds", "type": "quantitative"},
                "color": {"field": "shift"},
            }
            json.dump({"data": {"values": rows}, "mark": "bar", "encoding": fields}, file)
        elif kind == "graph":
            file.writelines(
                f"n{at} n{max(0, at - 1 - int(dice.paretovariate(0.6)))}\n" for at in range(1, size) for _ in range(2)
            )
    if kind == "drawing":
        printed([PROGRAM, "draw", str(make("graph", size, folder)), "--fast", "-o", str(path)])
    return path


def apart(command: list[str]) -> list[float]:
    """Its time and memory, as the child of a small process, since a child's peak memory starts at its parent's."""
    code = "import sys; sys.path.append(sys.argv[1]); import benchmark; print(*benchmark.timed(sys.argv[2:]))"
    return [float(own) for own in printed([sys.executable, "-c", code, str(ROOT / "scripts"), *command]).split()]


def post(url: str, body: bytes) -> bytes:
    with urllib.request.urlopen(urllib.request.Request(url, body, {"content-type": "application/json"})) as response:
        return bytes(response.read())


async def median(work: Callable[[int], Awaitable[object]], runs: int) -> str:
    times = []
    for run in range(runs):
        start = time.perf_counter()
        await work(run)
        times.append((time.perf_counter() - start) * 1e3)
    return f"{statistics.median(times):,.0f}"


async def main(runs: int) -> None:
    print("| feature | input | command | library | HTTP | MCP | the command's memory |\n" + "| --- " * 7 + "|")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        async with connected(PROGRAM, folder, "stdio") as (client, _), connected(PROGRAM, folder, "http") as (_, url):

            async def row(own: Feature, path: Path) -> list[str]:
                async def request(run: int) -> None:
                    assert own.route
                    with path.open("rb") as file:
                        headers = {"content-length": str(path.stat().st_size)}
                        with urllib.request.urlopen(
                            urllib.request.Request(f"{url}api/files?name={own.name}{run}-{path.name}", file, headers)
                        ) as sent:
                            post(f"{url}api/{own.route[0]}", json.dumps({**json.load(sent), **own.route[1]}).encode())

                async def call(_: int) -> None:
                    assert (
                        own.tool
                        and not (await client.call_tool(own.tool[0], {"path": path.name, **own.tool[1]})).is_error
                    )

                flags = [
                    {"FILE": str(path), "out.png": str(folder / "out.png")}.get(flag, flag) for flag in own.command
                ]
                whole = [apart([PROGRAM, own.name, str(path), *flags]) for _ in range(runs if flags else 0)]
                command, memory = [f"{statistics.median(column):,.0f}" for column in zip(*whole, strict=True)] or [
                    "",
                    "",
                ]
                library = printed(
                    [str(RELEASE / "examples/features"), own.name, str(path), own.text, str(runs)]
                ).split()
                http, mcp = (
                    await median(request, runs) if own.route else "",
                    await median(call, runs) if own.tool else "",
                )
                return [command, f"{statistics.median(map(float, library)):,.0f}", http, mcp, memory and f"{memory} MB"]

            for own in FEATURES:
                for size in SIZES.get(own.kind, SIZES["graph"]):
                    cells = await row(own, make(own.kind, size, folder))
                    print("|", " | ".join([own.name, f"{size:,} {UNITS[own.kind]}", *cells]), "|", flush=True)


if __name__ == "__main__":
    asyncio.run(main(int(sys.argv[1]) if sys.argv[1:] else 5))

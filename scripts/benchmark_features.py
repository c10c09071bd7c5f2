"""Times each feature through the command, the library, HTTP and MCP, on inputs up to ten times the usual size.

Build first with `cargo build --release --bins --examples`. Each time is from the file to the result, so HTTP's holds
the upload, and no run finds another's work in a cache or a folder.
"""

import argparse
import asyncio
import json
import shlex
import shutil
import statistics
import sys
import tempfile
import time
import urllib.request
import uuid
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import NamedTuple

from mcp import Client

from benchmark import RELEASE, ROOT, printed
from benchmark_inputs import KINDS, PROGRAM, made
from check_mcp import connected

QUESTION, SENTENCE = "typical wait by clinic and triage", "Harbour has the highest average wait."
Call = tuple[str, dict[str, object]]


class Feature(NamedTuple):
    """The kind of input, and how each interface that offers it is asked. IN is the input, and OUT a new folder."""

    name: str
    kind: str
    command: str = ""
    route: Call | None = None
    tool: Call | None = None
    text: str = ""


FEATURES = [
    Feature("describe", "table", "", ("table", {}), ("describe_table", {})),
    Feature(
        "chart",
        "table",
        f"chart IN '{QUESTION}' -o OUT.png",
        ("chart-file", {"turns": [QUESTION], "top": 1, "format": "png"}),
        ("chart", {"question": QUESTION}),
        QUESTION,
    ),
    Feature(
        "check",
        "table",
        f"check IN '{SENTENCE}'",
        ("check", {"turns": ["wait by clinic"], "top": 1, "text": SENTENCE}),
        ("check_sentence", {"sentence": SENTENCE}),
        SENTENCE,
    ),
    Feature("render", "chart", "render IN -o OUT.png", ("chart-file", {"format": "png"}), ("chart", {})),
    Feature("read", "chart", "read IN --json", ("reading", {}), ("read_chart", {})),
    Feature("look", "chart", "look IN --json", ("attention", {})),
    Feature("facts", "graph", "", None, ("network_facts", {})),
    Feature("draw", "graph", "draw IN -o OUT.png", ("network-file", {"format": "png"}), ("draw_network", {})),
    Feature("prefer", "drawing", "prefer IN IN"),
    Feature("study new", "nothing", "study new bridges OUT", ("studies", {"kind": "bridges"})),
    Feature("study run", "unanswered", "study run IN --predictor"),
    Feature("study import", "to-import", "study import IN IN/made-up.csv"),
    Feature("study report", "answered", "study report IN -o OUT.html", ("report?format=html", {})),
    Feature("study export", "answered", "study export IN -o OUT.csv", ("export?format=csv", {})),
    Feature("study report", "readers", "study report IN -o OUT.html", ("report?format=html", {})),
    Feature("train literacy", "readers", "train literacy IN -o OUT"),
    Feature("train ask", "cases", "train ask IN --generated 0 -o OUT"),
    Feature("eval ask", "cases", "eval ask IN --split train"),
    Feature("label", "graphs", "label IN --threshold 0 -o OUT"),
    Feature("train preference", "choices", "train preference IN -o OUT"),
    Feature("eval preference", "choices", "eval preference IN"),
]


def fresh(path: Path) -> tuple[Path, Path]:
    """An input that no run has changed, and a name for the output. A folder's copy is among the server's studies."""
    name = f"r{uuid.uuid4().hex}"
    own = Path(shutil.copytree(path, path.parent / "studies" / name)) if path.is_dir() else path
    return own, path.parent / "studies" / f"{name}-out"


def by_command(own: Feature, path: Path) -> list[float]:
    """Its time and memory, as the child of a small process, since a child's peak memory starts at its parent's."""
    source, output = (shlex.quote(str(name)) for name in fresh(path))
    words = shlex.split(own.command.replace("OUT", output).replace(" IN", f" {source}"))
    code = "import sys; sys.path.append(sys.argv[1]); import benchmark; print(*benchmark.timed(sys.argv[2:]))"
    return [*map(float, printed([sys.executable, "-c", code, str(ROOT / "scripts"), PROGRAM, *words]).split())]


def by_library(own: Feature, path: Path, runs: int) -> list[float]:
    pairs = [str(name) for _ in range(runs) for name in fresh(path)]
    return [*map(float, printed([str(RELEASE / "examples/features"), own.name, own.text, *pairs]).split())]


def fetch(request: urllib.request.Request | str) -> bytes:
    with urllib.request.urlopen(request) as response:
        return bytes(response.read())


async def by_http(url: str, call: Call, source: Path, output: Path) -> None:
    route, fields = call
    if "?" in route:
        fetch(f"{url}api/studies/{source.name}/{route}")
        return
    named = {"name": output.name}
    if source.is_file():
        with source.open("rb") as file:
            length = {"content-length": str(source.stat().st_size)}
            upload = urllib.request.Request(f"{url}api/files?name={output.name}{source.suffix}", file, length)
            named = json.loads(fetch(upload))
    body = json.dumps({**named, **fields}).encode()
    fetch(urllib.request.Request(f"{url}api/{route}", body, {"content-type": "application/json"}))


async def by_mcp(client: Client, call: Call, source: Path) -> None:
    assert not (await client.call_tool(call[0], {"path": source.name, **call[1]})).is_error


async def timed(work: Callable[[Path, Path], Awaitable[None]], path: Path) -> float:
    names, start = fresh(path), time.perf_counter()
    await work(*names)
    return (time.perf_counter() - start) * 1e3


async def row(own: Feature, path: Path, runs: int, client: Client, url: str) -> list[str]:
    route, tool = own.route, own.tool
    whole = [by_command(own, path) for _ in range(runs) if own.command]
    columns = [
        [milliseconds for milliseconds, _ in whole],
        by_library(own, path, runs),
        [await timed(lambda *names: by_http(url, route, *names), path) for _ in range(runs)] if route else [],
        [await timed(lambda source, _: by_mcp(client, tool, source), path) for _ in range(runs)] if tool else [],
        [megabytes for _, megabytes in whole],
    ]
    return [f"{statistics.median(column):,.0f}" if column else "" for column in columns]


async def main(runs: int, names: list[str]) -> None:
    print("| feature | input | command | library | HTTP | MCP | the command's MB |\n" + "| --- " * 7 + "|")
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        async with connected(PROGRAM, folder, "stdio") as (client, _), connected(PROGRAM, folder, "http") as (_, url):
            for own in [own for own in FEATURES if own.name in names or not names]:
                *_, unit, sizes = KINDS[own.kind]
                for size in sizes:
                    (folder / "studies").mkdir(exist_ok=True)
                    cells = await row(own, made(own.kind, size, folder), runs, client, url)
                    shutil.rmtree(folder / "studies")
                    print("|", " | ".join([own.name, f"{size:,} {unit}", *cells]), "|", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("features", nargs="*", help="time only these")
    parser.add_argument("--runs", type=int, default=3)
    arguments = parser.parse_args()
    asyncio.run(main(arguments.runs, arguments.features))

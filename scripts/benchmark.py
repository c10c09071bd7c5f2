"""Times Chartsight beside DuckDB and vl-convert, in turns and as whole processes, and checks that their rows agree.

Build first with `cargo build --release --bins --examples`. The tables are made up, and written to a temporary folder.
"""

import argparse
import json
import math
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
RELEASE = Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target"), "release")
TABLE = """
    select i as order_id, date '2019-01-01' + (hash(i) % 1826)::int as order_date,
        ['North', 'South', 'East', 'West', 'Central'][1 + (hash(i + 1) % 5)::int] as region,
        'Product ' || (hash(i * 7) % 200) as product, 1 + (hash(i * 3) % 9)::int as quantity,
        round((hash(i * 11) % 100000) / 100.0, 2) as sales
    from range({rows}) numbers(i)
"""
JOBS = [
    ("average sales by region", "bar", "select region, avg(sales) from '{}' group by 1"),
    ("total sales by month", "line", "select date_trunc('month', order_date)::date, sum(sales) from '{}' group by 1"),
]
FURTHER = [
    "which region sells the most?",
    "sales over time by region",
    "distribution of sales",
    "top 10 products by quantity in 2021",
    "sales vs quantity colored by region",
    "share of sales by region, excluding the West",
    "median sales per weekday where quantity is over 3",
]


def timed(command: list[str]) -> tuple[float, float]:
    """The wall-clock milliseconds and peak megabytes of one process."""
    start = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        sys.exit(f"failed: {command}")
    return (time.perf_counter() - start) * 1e3, usage.ru_maxrss / 1024


def printed(command: list[str]) -> str:
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def compare(table: Path, picture: Path, runs: int) -> None:
    for question, mark, sql in JOBS:
        ours = [str(RELEASE / "chartsight"), "chart", str(table), question, "-o", str(picture)]
        peer = [sys.executable, str(ROOT / "scripts/peer.py"), sql.format(table), mark, str(picture)]
        expected = {row["x"]: row["y"] for row in json.loads(printed(peer))}
        rows = json.loads(printed([*ours, "--json", "--top", "1"]))["charts"][0]["rows"]
        if len(rows) != len(expected) or not all(math.isclose(row["y"], expected[row["x"]]) for row in rows):
            sys.exit(f"the rows differ for {question!r} on {table.name}")
        pairs = [(*timed(ours), *timed(peer)) for _ in range(runs)]
        ms, mb, peer_ms, peer_mb = (statistics.median(column) for column in zip(*pairs, strict=True))
        cells = [table.name, question, picture.suffix[1:].upper(), f"{ms:.0f} ms, {mb:.0f} MB"]
        print("|", " | ".join([*cells, f"{peer_ms:.0f} ms, {peer_mb:.0f} MB", f"{peer_ms / ms:.1f}"]), "|", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, nargs="+", default=[1000, 5_000_000])
    parser.add_argument("--runs", type=int, default=7)
    arguments = parser.parse_args()
    print("| table | question | to | Chartsight | DuckDB and vl-convert | times as fast |\n" + "| --- " * 6 + "|")
    further: list[float] = []
    for rows in arguments.rows:
        with tempfile.TemporaryDirectory() as folder:
            is_small = rows <= 10_000
            for ending in ["csv"] if is_small else ["csv", "parquet"]:
                table = Path(folder, f"{rows}.{ending}")
                # In a process of its own, since a child's peak memory starts at its parent's.
                copy = f"copy ({TABLE.format(rows=rows)}) to '{table}'"
                printed([sys.executable, "-c", "import duckdb, sys; duckdb.sql(sys.argv[1])", copy])
                compare(table, Path(folder, "chart.svg" if is_small else "chart.png"), arguments.runs)
                if is_small:
                    further += map(float, printed([str(RELEASE / "examples/questions"), str(table), *FURTHER]).split())
    if further:
        print(f"\nOne more question: median {statistics.median(further):.1f} ms, slowest {max(further):.1f} ms")


if __name__ == "__main__":
    main()

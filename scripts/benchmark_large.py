"""Times a chart of a partitioned folder of Parquet files and, given a Trino with TPC-H, one beside its bare query."""

import argparse
import json
import statistics
import sys
import tempfile
import time
import urllib.request

from benchmark import RELEASE, TABLE, printed, timed

PROGRAM = str(RELEASE / "chartsight")
BARE = "select returnflag, sum(quantity) from tpch.sf1.lineitem group by 1"


def bare(place: str) -> float:
    start, url, body = time.perf_counter(), f"http://{place}/v1/statement", [BARE.encode()]
    while url:
        request = urllib.request.Request(url, body.pop() if body else None, {"X-Trino-User": "benchmark"})
        with urllib.request.urlopen(request) as response:
            page = json.load(response)
        assert "error" not in page, page["error"]
        url = page.get("nextUri", "")
    return time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=100_000_000)
    parser.add_argument("--trino", metavar="HOST:PORT")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        picture = ["-o", f"{folder}/chart.png"]
        if arguments.trino:
            asked = [
                PROGRAM,
                "chart",
                f"trino://{arguments.trino}/tpch/sf1",
                "--table",
                "lineitem",
                "total quantity by returnflag",
            ]
            runs = [
                (bare(arguments.trino), *(timed(asked + own)[0] / 1e3 for own in [picture, ["--json"]]))
                for _ in range(4)
            ]
            query, one, three = (statistics.median(column) for column in zip(*runs[1:], strict=True))
            print(f"Trino: the bare query {query:.1f} s, a PNG {one:.1f} s, three charts {three:.1f} s", flush=True)
        if arguments.rows:
            copy = (
                f"copy ({TABLE.format(rows=arguments.rows)}) to '{folder}/orders' (format parquet, partition_by region)"
            )
            printed([sys.executable, "-c", "import duckdb, sys; duckdb.sql(sys.argv[1])", copy])
            for question in [
                "average sales by region",
                "total sales by month",
                "distribution of sales",
                "median sales by region",
            ]:
                ms, mb = timed([PROGRAM, "chart", f"{folder}/orders", question, *picture])
                print(f"{question}: {ms / 1e3:.1f} s, {mb:.0f} MB", flush=True)


if __name__ == "__main__":
    main()

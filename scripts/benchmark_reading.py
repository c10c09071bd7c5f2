"""Times `read` and `check`, as whole processes, on made-up bars in two groups."""

import json
import random
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

MESSAGE = "B beats A in every store"


def milliseconds(command: list[str]) -> float:
    start = time.perf_counter()
    subprocess.run([*command, "--json"], check=True, capture_output=True)
    return (time.perf_counter() - start) * 1e3


def main(program: str) -> None:
    numbers = random.Random(0)
    encoding = {"x": {"field": "store"}, "y": {"field": "sales", "type": "quantitative"}, "color": {"field": "brand"}}
    with tempfile.TemporaryDirectory() as folder:
        spec, table = f"{folder}/bars.vl.json", f"{folder}/bars.csv"
        Path(spec).write_text(json.dumps({"data": {"url": "bars.csv"}, "mark": "bar", "encoding": encoding}))
        commands = {
            "read": ["read", spec],
            "read --want": ["read", spec, "--want", MESSAGE],
            "check a chart": ["check", spec, MESSAGE, "--strict"],
            "check a table": ["check", table, MESSAGE, "--strict"],
        }
        for bars in (100, 1000, 5000, 20000):
            rows = (f"S{at // 2},{'AB'[at % 2]},{numbers.randrange(1, 500) + at % 2 * 500}\n" for at in range(bars))
            Path(table).write_text("store,brand,sales\n" + "".join(rows))
            for name, arguments in commands.items():
                median = statistics.median(milliseconds([program, *arguments]) for _ in range(7))
                print(f"{bars:>6} bars  {name:<14}{median:>6.0f} ms")


if __name__ == "__main__":
    main(sys.argv[1])

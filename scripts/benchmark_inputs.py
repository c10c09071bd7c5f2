"""Makes up the inputs of benchmark_features.py, each from its size as the seed."""

import csv
import json
import random
from pathlib import Path

from benchmark import RELEASE, printed
from check_attention import simulate

PROGRAM = str(RELEASE / "chartsight")
CLINICS = ["Harbour", "Hillside", "Old Town", "Riverside", "Airport", "University"]
BRIDGE_TRIALS = 4000


def run(*words: object) -> None:
    printed([PROGRAM, *map(str, words)])


def table(size: int, path: Path) -> None:
    dice = random.Random(size)
    with path.open("w") as file:
        file.write("visit,arrived,clinic,triage,age,wait (min)\n")
        for at in range(size):
            day = f"{2022 + at % 3}-{dice.randint(1, 12):02}-{dice.randint(1, 28):02}"
            triage, clinic = dice.choice(["Low", "Medium", "High"]), dice.choice(CLINICS)
            file.write(f"V{at},{day},{clinic},{triage},{dice.randint(0, 99)},{dice.expovariate(0.03):.1f}\n")


def chart(size: int, path: Path) -> None:
    dice, shifts = random.Random(size), ["Day", "Night"]
    rows = [{"ward": f"Ward {at // 2}", "shift": shifts[at % 2], "beds": dice.randint(5, 90)} for at in range(size)]
    fields = {"x": {"field": "ward"}, "y": {"field": "beds", "type": "quantitative"}, "color": {"field": "shift"}}
    path.write_text(json.dumps({"data": {"values": rows}, "mark": "bar", "encoding": fields}))


def edges(nodes: int, dice: random.Random) -> str:
    return "".join(f"n{at} n{max(0, at - 1 - int(dice.paretovariate(0.6)))}\n" for at in sorted([*range(1, nodes)] * 2))


def graph(size: int, path: Path) -> None:
    path.write_text(edges(size, random.Random(size)))


def drawing(size: int, path: Path) -> None:
    run("draw", made("graph", size, path.parent), "--fast", "-o", path)


def graphs(size: int, path: Path) -> None:
    path.mkdir()
    dice = random.Random(size)
    for at in range(size):
        (path / f"{at}.txt").write_text(edges(dice.randint(15, 50), dice))


def choices(size: int, path: Path) -> None:
    run("label", made("graphs", size, path.parent), "--threshold", 0, "-o", path)


def cases(size: int, path: Path) -> None:
    """Thirty for each table, since training takes only so many of one."""
    tables = [made("table", 200 + at, path.parent) for at in range(size // 30)]
    run("dataset", *tables, "--charts", size, "-o", path)


def unanswered(size: int, path: Path) -> None:
    run("study", "new", "bridges", path)
    design = path / "design.toml"
    design.write_text(design.read_text().replace("samples = 1 ", f"samples = {size // BRIDGE_TRIALS} "))


def answered(size: int, path: Path) -> None:
    unanswered(size, path)
    run("study", "run", path, "--predictor")


def to_import(size: int, path: Path) -> None:
    unanswered(size, path)
    run("study", "export", made("answered", size, path.parent), "-o", path / "made-up.csv")


def readers(size: int, path: Path) -> None:
    run("study", "new", "literacy", path)
    with (path / "made-up.csv").open("w") as file:
        writer = csv.DictWriter(file, ["reader", "name", "answer", "clicks", "seconds"], extrasaction="ignore")
        writer.writeheader()
        writer.writerows(simulate(path, size))
    run("study", "import", path, path / "made-up.csv")


NODES, ANSWERS = [60, 10_000, 100_000], [BRIDGE_TRIALS, 40_000, 400_000]
# Each kind's maker, the ending of its name, its unit and its sizes.
KINDS = {
    "table": (table, ".csv", "rows", [2000, 200_000, 2_000_000]),
    "chart": (chart, ".json", "bars", [12, 1000, 10_000]),
    "graph": (graph, ".txt", "nodes", NODES),
    "drawing": (drawing, ".json", "nodes", NODES),
    "graphs": (graphs, "", "graphs", [30, 300]),
    "choices": (choices, "", "graphs", [30, 300]),
    "cases": (cases, "", "cases", [300, 3000]),
    "nothing": (lambda _, path: path.mkdir(), "", "trials", [BRIDGE_TRIALS]),
    "unanswered": (unanswered, "", "answers", ANSWERS),
    "answered": (answered, "", "answers", ANSWERS),
    "to-import": (to_import, "", "answers", ANSWERS),
    "readers": (readers, "", "people", [30, 300]),
}


def made(kind: str, size: int, folder: Path) -> Path:
    make, ending, *_ = KINDS[kind]
    if not (path := folder / f"{kind}-{size}{ending}").exists():
        make(size, path)
    return path

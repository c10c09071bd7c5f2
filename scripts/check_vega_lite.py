"""Has the real Vega-Lite draw every gallery export, and checks that it plots the values that Chartsight does."""

import json
import math
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import vl_convert

Json = dict[str, Any]
ROOT = Path(__file__).resolve().parent.parent


def drawn(node: Json, kind: str) -> Iterator[Json]:
    """The items of one kind of mark, anywhere in a scene graph."""
    if node.get("role") == "mark" and node.get("marktype") == kind:
        yield from node["items"]
    else:
        for child in node.get("items", []):
            yield from drawn(child, kind)


def labelled(item: Json, title: str) -> str:
    """A field's value in the label that Vega gives an item for screen readers."""
    fields: dict[str, str] = dict(part.split(": ", 1) for part in item["description"].split("; "))
    return fields[title]


def number(text: str) -> float:
    return float(text.replace("\u2212", "-").replace(",", "").rstrip("%")) / (100 if text.endswith("%") else 1)


def in_proportion(values: list[float], pixels: list[float]) -> bool:
    """Whether one straight line maps the values, in order, to the pixels."""
    values, pixels = sorted(values), sorted(pixels)
    slope = (pixels[-1] - pixels[0]) / (values[-1] - values[0])
    return all(abs(pixels[0] + slope * (v - values[0]) - p) < 0.01 for v, p in zip(values, pixels, strict=True))


def check(chart: Json, spec: Json) -> None:
    mark: str = chart["mark"]
    rows: list[Json] = chart["rows"]
    kind = {"bar": "rect", "point": "symbol", "boxplot": "rect"}.get(mark, mark)
    items = list(drawn(vl_convert.vegalite_to_scenegraph(spec)["scenegraph"], kind))
    view = spec.get("spec", spec)
    encoding = view.get("layer", [view])[-1]["encoding"]
    if mark == "boxplot":
        items = items[-len(rows) :]
    assert len(items) == len(rows), f"{len(items)} marks for {len(rows)} rows"

    key = "color" if mark == "rect" else "share" if mark != "arc" and "share" in rows[0] else "y"
    titles = {channel.get("field"): channel.get("title") for channel in encoding.values()}
    values = [row[key] for row in rows]
    if mark in ("line", "area"):
        # Only a line's first point has a label, so the rest are checked by where they are drawn.
        pixels = [item["y2"] - item["y"] if mark == "area" else -item["y"] for item in items]
        assert in_proportion([math.log(v) for v in values] if "log" in chart else values, pixels), (
            "points are misplaced"
        )
        first = number(labelled(items[0], titles[key]))
        assert any(math.isclose(first, value, rel_tol=1e-6) for value in values), f"{first} is not a row's value"
        return
    has_names = isinstance(rows[0]["x"], str) and "time_unit" not in chart["x"]
    theirs = sorted((labelled(i, titles["x"]) if has_names else "", number(labelled(i, titles[key]))) for i in items)
    ours = sorted((row["x"] if has_names else "", row[key]) for row in rows)
    for (name, value), (their_name, their_value) in zip(ours, theirs, strict=True):
        assert name == their_name and math.isclose(value, their_value, rel_tol=1e-6), (name, value, their_value)


def main(program: str) -> int:
    gallery: dict[str, list[str]] = json.loads((ROOT / "docs/gallery/questions.json").read_text())
    failed = 0
    with tempfile.TemporaryDirectory() as folder:
        for name, (table, *turns) in gallery.items():
            export = Path(folder, f"{name}.vl.json")
            command = [program, "chart", str(ROOT / "examples" / table), *turns, "--json", "-o", str(export)]
            chart = json.loads(subprocess.run(command, check=True, capture_output=True).stdout)["charts"][0]
            try:
                check(chart, json.loads(export.read_text()))
            except (AssertionError, KeyError, ValueError) as error:
                failed += 1
                print(f"{name}: {error!r}")
    print(f"vega-lite: {len(gallery) - failed} passed, {failed} failed")
    return int(failed > 0)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]))

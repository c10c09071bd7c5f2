"""Counts the specifications in some folders that Chartsight accepts, and holds each against the real Vega-Lite.

Every mark that Vega labels must be one of Chartsight's rows. Vega labels only the first point of a line or an area,
so their other points are checked by where they are drawn.
"""

import json
import math
import re
import subprocess
import sys
from collections import Counter
from datetime import datetime
from functools import partial
from pathlib import Path

import vl_convert

from check_vega_lite import Json, in_proportion

CHANNELS = ("x", "y", "color", "size", "theta", "text")
SCALES = {"%": 0.01, "k": 1e3, "M": 1e6, "G": 1e9, "B": 1e9, "T": 1e12, "m": 1e-3, "": 1.0}


def inlined(node: Json, folder: Path) -> Json:
    """An object of a specification, with a file's contents in place of its name."""
    if not isinstance(node.get("url"), str) or not (path := folder / node["url"]).is_file():
        return node
    form = {"type": path.suffix[1:], **node.get("format", {})}
    return {"values": json.loads(path.read_text()) if form["type"] == "json" else path.read_text(), "format": form}


def marks(node: Json) -> list[Json]:
    if node.get("role") == "mark":
        return [node]
    return [mark for child in node.get("items", []) for mark in marks(child)]


def has_number(label: str, value: float) -> bool:
    """Whether a label holds a number, as far as its format rounds it."""
    for sign, digits, power, scale in re.findall(r"([−-]?)[$€£]?(\d[\d,]*\.?\d*)(e[+-]?\d+)?([%kMGBTm]?)", label):
        step = 10.0 ** -len(digits.partition(".")[2]) * float(f"1{power}")
        number = float(digits.replace(",", "") + power)
        for size in {SCALES[scale], 1.0}:
            slack = step * size * (0.51 if scale in ("", "%") else 5.1) + abs(value) * 1e-9
            if any(abs(signed * size - value) <= slack for signed in ({-number, number} if sign else {number})):
                return True
    return False


def has_time(label: str, text: str) -> bool:
    """Whether a label holds the parts of a time that are not at their start. 2012 stands for no year."""
    time = datetime.fromisoformat(text.removesuffix("Z"))
    years = re.findall(r"\b[12]\d{3}\b", label)
    months = re.findall(r"\b(?:Jan|Feb|Mar|Apr|May|Ju[nl]|Aug|Sep|Oct|Nov|Dec)", label)
    return (not years or time.year == 2012 or str(time.year) in years) and (not months or f"{time:%b}" in months)


def holds(label: str, value: object) -> bool:
    if isinstance(value, bool) or value is None:
        return value is None or str(value).lower() in label
    if isinstance(value, int | float):
        return has_number(label, value)
    text = str(value)
    return text in label or bool(re.match(r"\d{4}-\d\d-\d\d", text)) and has_time(label, text)


def describes(label: str, row: Json) -> bool:
    """In a normalized stack, the label has the share in place of the value."""
    missing = [channel for channel in CHANNELS if not holds(label, row.get(channel))]
    return not missing or len(missing) == 1 and "share" in row and has_number(label, row["share"])


def fault(spec: Json, rows: list[Json]) -> str | None:
    """What differs between Vega's marks and the rows, if anything does."""
    groups = marks(vl_convert.vegalite_to_scenegraph(spec)["scenegraph"])
    # Brushes have no labels, and the points or line on top of a line or an area repeat its rows.
    groups = [group for group in groups if any("description" in item for item in group["items"])]
    if (
        isinstance(spec.get("mark"), dict | str)
        and len(kinds := {group["marktype"] for group in groups}) > 1
        and "rect" not in kinds
    ):
        groups = [group for group in groups if group["marktype"] == min(kinds)]
    items = [item for group in groups for item in group["items"] if item.get("defined", True)]
    labels = [item["description"] for item in items if "description" in item]
    if not labels:
        raise ValueError("it labels no mark")
    if rows and "quartiles" in rows[0]:
        numbers = [[row["y"] if isinstance(row["y"], int | float) else row["x"], *row["quartiles"]] for row in rows]
        stray = next(
            (own for own in numbers if not any(all(has_number(label, n) for n in own) for label in labels)), None
        )
        return f"no box has {stray}" if stray else None
    # Vega fills the gaps of a stacked area with points of no height.
    filled = (
        sum(item.get("y") == item.get("y2") for item in items) if any(g["marktype"] == "area" for g in groups) else 0
    )
    if not len(items) - filled <= len(rows) <= len(items):
        return f"{len(rows)} rows for {len(items)} marks"
    if len(rows) < len(items):
        labels = [item["description"] for item in items if "description" in item and item["y"] != item["y2"]]
    left = list(rows)
    for label in labels:
        row = next((row for row in left if describes(label, row)), None)
        if row is None and not any(describes(label, row) for row in rows):
            return f"no row for {label!r}"
        if row is not None:
            left.remove(row)
    kinds = {group["marktype"] for group in groups}
    for axis, sign in (("y", -1), ("x", 1)):
        values = [row["share" if "share" in row else axis] for row in rows]
        if (
            kinds in ({"line"}, {"area"})
            and len(items) == len(rows)
            and all(isinstance(value, int | float) for value in values)
            and len(set(values)) > 1
        ):
            places = [sign * item[axis] for item in items]
            lengths = [sign * (item[axis] - item.get(f"{axis}2", 0)) for item in items]
            logs = [math.log(value) for value in values] if min(values) > 0 else values
            if not any(
                in_proportion(own, drawn) for own in (values, logs) for drawn in (places, lengths, [-p for p in places])
            ):
                return "the points are elsewhere"
            break
    return None


def main(program: str, folders: list[str]) -> int:
    wrong = 0
    for folder in map(Path, folders):
        counts: Counter[str] = Counter()
        for path in sorted(folder.glob("*.vl.json")):
            run = subprocess.run([program, "render", str(path), "--json"], capture_output=True, check=False)
            answer = json.loads(run.stdout)
            if "error" in answer:
                outcome, detail = "refused", answer["error"].removeprefix(f"{path}: ")
            else:
                try:
                    detail = fault(
                        json.loads(path.read_text(), object_hook=partial(inlined, folder=folder)), answer["rows"]
                    )
                    outcome = "different" if detail else "same"
                except ValueError as error:
                    outcome, detail = "not comparable", str(error)[:120]
            counts[outcome] += 1
            if outcome != "same":
                print(f"{path.name}: {outcome}: {detail}")
        wrong += counts["different"]
        print(
            f"{folder.name}: {counts.total()} specifications: "
            + ", ".join(f"{n} {name}" for name, n in counts.most_common())
        )
    return int(wrong > 0)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1], sys.argv[2:]))

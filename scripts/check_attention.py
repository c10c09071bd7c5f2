"""Checks the literacy report against SciPy, scikit-image and prince on made-up readers, and times it beside them."""

import argparse
import json
import sqlite3
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import prince
from numpy.typing import NDArray
from scipy import ndimage, stats
from skimage import metrics

Map = NDArray[np.float64]
Row = dict[str, Any]
CELL, SIGMA, FOLDS, BINS = 8, 19, 5, 16
ATTENDED = 0.5 / (2 * np.pi * (SIGMA / CELL) ** 2)


def simulate(folder: Path, people: int) -> list[Row]:
    """The more literate a reader is, the more they get right and the more they click on the title."""
    random, rows = np.random.default_rng(0), []
    query = "SELECT factors, key, content FROM trials JOIN stimuli ON stimulus = stimuli.id ORDER BY position"
    trials = [[json.loads(part) for part in row] for row in sqlite3.connect(folder / "answers.sqlite").execute(query)]
    for person, literacy in enumerate(random.random(people)):
        for factors, key, shown in trials:
            row = {"reader": f"p{person}", **factors, "clicks": None, "seconds": round(random.uniform(5, 60), 2)}
            choice = int(np.clip(round(random.normal(2.5 + 1.5 * literacy, 1)), 0, 5))
            if shown["picture"]:
                row["size"], count = shown["picture"][1], int(random.integers(15, 60))
                is_right, on_title = random.random() < 0.3 + 0.6 * literacy, random.random(count) < 0.5 * literacy
                points = random.random((count, 2)) * np.where(on_title[:, None], [300, 45], np.array(row["size"]) - 1)
                row["clicks"] = [[int(x), int(y), 0] for x, y in points]
                choice = (key["answer"] + (not is_right)) % len(key["options"])
            high = choice == key["answer"] if shown["picture"] else choice > 2
            rows.append({**row, "person": person, "answer": key["options"][choice], "high": high})
    return rows


def blur(row: Row) -> Map:
    counts = np.zeros([-(-side // CELL) for side in reversed(row["size"])])
    points = np.array(row["clicks"]) // CELL
    np.add.at(counts, (points[:, 1], points[:, 0]), 1)
    return np.asarray(ndimage.gaussian_filter(counts, SIGMA / CELL, mode="constant", radius=10))


def likeness(own: Map, group: Map) -> list[float]:
    if not group.any():
        return [np.nan] * 5
    (one, other), (p, q) = (own / own.max(), group / group.max()), (own / own.sum(), group / group.sum())
    bins = [np.minimum(unit * BINS, BINS - 1).astype(int).ravel() for unit in (one, other)]
    joint = np.bincount(bins[0] * BINS + bins[1], minlength=BINS**2).reshape(BINS, BINS)
    return [
        stats.entropy(joint.sum(0)) + stats.entropy(joint.sum(1)) - stats.entropy(joint.ravel()),
        float(np.sum(q * np.log((q + 2.0**-46) / (p + 2.0**-46)))),
        stats.spearmanr(one.ravel(), other.ravel()).statistic,
        metrics.structural_similarity(one, other, data_range=1),
        metrics.mean_squared_error(one, other),
    ]


def features(rows: list[Row], standings: Map) -> Map:
    """For one chart, with a row for each person."""
    maps, right = np.array([blur(row) for row in rows]), np.array([row["high"] for row in rows])
    shares, folds = maps / maps.sum((1, 2), keepdims=True), np.arange(len(rows)) % FOLDS
    members = [standings >= 0.75, standings <= 0.25, right, ~right]
    groups = [[shares[own & (folds != fold)].sum(0) for own in members] for fold in range(FOLDS)]
    return np.array(
        [
            [len(row["clicks"]), row["seconds"], stats.entropy(own.ravel(), base=2), np.mean(own >= ATTENDED)]
            + [value for group in groups[fold] for value in likeness(own, group)]
            for row, own, fold in zip(rows, maps, folds, strict=True)
        ]
    )


def main(program: str, people: int, folder: Path) -> None:
    def run(*words: object) -> Row:
        command = [program, "study", *map(str, words), "--json"]
        return dict(json.loads(subprocess.run(command, check=True, capture_output=True).stdout))

    run("new", "literacy", folder)
    rows = simulate(folder, people)
    table = pd.DataFrame(rows)
    table[["reader", "name", "answer", "clicks", "seconds"]].to_csv(folder / "made-up.csv", index=False)
    run("import", folder, folder / "made-up.csv")
    start = time.perf_counter()
    found = run("report", folder)["literacy"]
    ours, scores, link = (
        time.perf_counter() - start,
        np.array(found["scores"]["basic"]),
        found["attention"]["tests"]["basic"],
    )

    start, standings = time.perf_counter(), (stats.rankdata(scores) - 0.5) / people
    charts = [[row for row in rows if row["name"] == name] for name in table[table.clicks.notna()].name.unique()]
    means = np.nanmean([features(chart, standings) for chart in charts], axis=0)
    theirs = time.perf_counter() - start
    np.testing.assert_allclose(np.array(link["features"], dtype=float), means, rtol=2e-3, atol=2e-4)

    masks = [np.array([blur(row).ravel() >= ATTENDED for row in chart if row["high"]], dtype=float) for chart in charts]
    pairs = [
        (both / (np.diag(both)[:, None] + np.diag(both) - both))[np.triu_indices(len(both), 1)].mean()
        for both in (own @ own.T for own in masks)
    ]
    np.testing.assert_allclose(found["attention"]["accuracy"]["measures"][0][2], np.mean(pairs), rtol=1e-3)
    np.testing.assert_allclose(
        found["tests"]["tests"]["basic"]["moments"], [scores.mean(), scores.std(ddof=1), stats.skew(scores)]
    )
    polynomial = found["tests"]["tests"]["misleading"]["polynomial"]
    np.testing.assert_allclose(
        polynomial, np.polyfit(scores, found["scores"]["misleading"], len(polynomial) - 1)[::-1], rtol=1e-5
    )
    line = stats.linregress(scores, -np.array(link["features"])[:, 5])
    np.testing.assert_allclose(
        [link["likeness"][0][key][1] for key in ("coefficients", "p")], [line.slope, line.pvalue], rtol=1e-6
    )
    answers = table.pivot(index="person", columns="name", values="high").astype(str)
    np.testing.assert_allclose(
        found["tests"]["eigenvalues"], prince.MCA(n_components=10, engine="scipy").fit(answers).eigenvalues_, rtol=1e-6
    )
    print(f"{people} people on {len(charts)} charts agree.")
    print(f"The whole report: {ours:.1f} s. NumPy, one test's features: {theirs:.1f} s.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program")
    parser.add_argument("--people", type=int, default=40)
    parser.add_argument("--keep", type=Path, help="a new folder in which to leave the study")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        main(arguments.program, arguments.people, arguments.keep or Path(scratch))

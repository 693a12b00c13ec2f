"""F1 of the rhyme model on labelled pairs of line endings, and the fit of its weights.

    python -m benchmarks.rhyme_pairs mcflow-pairs.jsonl [--fit]

Each row is {"lines": [a, b], "rhyme": bool}. Rows are in song order, so contiguous folds hold whole songs out.
"""

import argparse
import json
import time
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from models.language import get_language
from models.rhyme import Evidence, alignments, end_rhyme, without_echo
from models.rhyme_beats import line_endings

FOLDS = 5
RIDGE = 1.0
RHYME_WEIGHT = 1.5  # F1 is best a little below even odds

Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]


def f1(heard: Flags, labels: Flags) -> str:
    hits = (heard & labels).sum()
    score = 2 * hits / (heard.sum() + labels.sum())
    return f"F1 {score:.3f} (precision {hits / heard.sum():.3f}, recall {hits / labels.sum():.3f})"


def evidence_of(lines: list[str]) -> Floats:
    """A row for each way to line up the two endings."""
    first, second = (line_endings(line, get_language("en")) for line in lines)
    rows = [found[2] for a in first for b in second for found in alignments(*without_echo(a.beats, b.beats)[:2])]
    return np.array(rows, dtype=float).reshape(-1, len(Evidence._fields))


def fit(pairs: list[Floats], labels: Flags) -> Floats:
    """Logistic regression on each pair's best alignment, chosen again as the weights move. Starts from no fit."""
    usable = [index for index, rows in enumerate(pairs) if len(rows)]
    wanted = labels[usable]
    importance = np.where(wanted, RHYME_WEIGHT, 1.0)
    weights = np.array([name in ("vowel", "consonants", "tail_match") for name in Evidence._fields], dtype=float)
    for _ in range(15):
        best = np.array([pairs[index][(pairs[index] @ weights).argmax()] for index in usable])
        chance = 1 / (1 + np.exp(-best @ weights))
        curvature = (best.T * importance * chance * (1 - chance)) @ best + RIDGE * np.eye(len(weights))
        weights += 0.5 * np.linalg.solve(curvature, best.T @ (importance * (wanted - chance)) - RIDGE * weights)
    return weights


def cross_validate(pairs: list[Floats], labels: Flags) -> Flags:
    heard = np.zeros_like(labels)
    for held_out in np.array_split(np.arange(len(pairs)), FOLDS):
        rest = np.setdiff1d(np.arange(len(pairs)), held_out)
        weights = fit([pairs[index] for index in rest], labels[rest])
        heard[held_out] = [(pairs[index] @ weights > 0).any() for index in held_out]
        print("  fold:", f1(heard[held_out], labels[held_out]))
    return heard


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pairs", type=Path)
    parser.add_argument("--fit", action="store_true", help="cross-validate, then print weights fitted on every pair")
    options = parser.parse_args()
    rows = [json.loads(row) for row in options.pairs.read_text(encoding="utf-8").splitlines()]
    labels = np.array([row["rhyme"] for row in rows])
    english = get_language("en")
    english.pronounce("warm")
    started = time.process_time()
    heard = np.array([end_rhyme(a, b, english).depth > 0 for a, b in (row["lines"] for row in rows)])
    print(f"shipped weights: {f1(heard, labels)}, {(time.process_time() - started) / len(rows) * 1e6:.0f} µs a pair")
    if options.fit:
        pairs = [evidence_of(row["lines"]) for row in rows]
        print("cross-validated:", f1(cross_validate(pairs, labels), labels))
        print(Evidence(*fit(pairs, labels).round(2).tolist()))


if __name__ == "__main__":
    main()

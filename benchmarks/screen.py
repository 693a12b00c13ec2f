"""Measure the screen against a list of terms, one a line, or a gzipped `line,label` file of labelled lines.

python -m benchmarks.screen FILE...
"""

import gzip
import sys
import time
from pathlib import Path

from models.screen import Rating, rate, unfit_for_clean_verse


def measure_terms(path: Path) -> str:
    terms = [term for term in path.read_text(encoding="utf-8").splitlines() if term]
    profane = sum(rate(term) >= Rating.PROFANE for term in terms)
    return f"{len(terms)} terms, {profane} profane or worse, {sum(map(unfit_for_clean_verse, terms))} unfit for a verse"


def measure_lines(path: Path) -> str:
    with gzip.open(path, "rt", encoding="utf-8") as rows:
        lines = [row.rstrip("\n").rpartition(",")[::2] for row in rows]
    started = time.process_time()
    flags = [(label, rate(line) >= Rating.PROFANE) for line, label in lines]
    microseconds = (time.process_time() - started) / len(lines) * 1e6
    clean, dirty = ([flag for label, flag in flags if label == wanted] for wanted in "01")
    return (
        f"flags {sum(clean) / len(clean):.1%} of {len(clean)} clean and {sum(dirty) / len(dirty):.1%} "
        f"of {len(dirty)} dirty lines, {microseconds:.0f} µs a line"
    )


if __name__ == "__main__":
    for file in map(Path, sys.argv[1:]):
        print(f"{file.name}: {measure_lines(file) if file.suffix == '.gz' else measure_terms(file)}")

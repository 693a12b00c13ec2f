"""Milliseconds to score, draw and look up, with the models loaded and text that has not been seen before.

python -m benchmarks.judge_speed en-rap.test.jsonl.gz --language en
"""

import argparse
import time
from collections.abc import Callable, Iterable
from itertools import islice
from pathlib import Path
from statistics import median, quantiles
from typing import TypeVar

from benchmarks.judge_gaming import read_passages
from engine.card import draw_card
from engine.judge import score_verse
from engine.lookup import find_rhymes
from engine.scorecard import MAX_CHARACTERS
from models.language import get_language

RUNS = 30

Given = TypeVar("Given")


def report(name: str, job: Callable[[Given], object], inputs: Iterable[Given]) -> None:
    times = []
    for given in inputs:
        started = time.perf_counter()
        job(given)
        times.append(1000 * (time.perf_counter() - started))
    first, *rest = times
    print(f"{name}: median {median(rest):.1f}, 90th percentile {quantiles(rest, n=10)[-1]:.1f}, first {first:.0f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--language", choices=("en", "zh"), required=True)
    options = parser.parse_args()
    language = get_language(options.language)
    lines = (line for passage in read_passages(options.corpus, language) for line in passage)
    for bars in (16, 32, 64):
        verses = [list(islice(lines, bars)) for _ in range(RUNS + 1)]
        verses = [verse for verse in verses if len("\n".join(verse)) <= MAX_CHARACTERS]
        report(f"score {bars} bars", score_verse, verses)
        report(f"draw {bars} bars", draw_card, verses)
    endings = [language.join(language.tokenise(line)[-1 - at % 2 :]) for at, line in enumerate(islice(lines, 100))]
    report("look up", find_rhymes, endings)


if __name__ == "__main__":
    main()

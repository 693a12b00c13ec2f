"""Speed beside a peer, variety and cleanliness of the verses, through `sixteen rap`.

python -m benchmarks.verses speed en --peer "python path/to/baseline.py en"
python -m benchmarks.verses variety en
python -m benchmarks.verses clean en --lines 10000
"""

import argparse
import json
import re
import shlex
import subprocess
import sys
import time
from collections import Counter
from itertools import cycle, islice
from pathlib import Path
from statistics import median, quantiles

from models.screen import rate, unfit_for_clean_verse

RAP = [sys.executable, "-m", "cli", "rap"]
PHRASE = {"en": 4, "zh": 5}  # words, or characters, that make a phrase
LEANING = {
    "en": [
        "party",
        "club",
        "gang",
        "revenge",
        "street life",
        "getting high",
        "weapons",
        "hustle",
        "death",
        "hot date",
        "prison",
        "depression",
    ],
    "zh": ["派对", "夜店", "帮派", "复仇", "街头", "上头", "武器", "赚快钱", "死亡", "约会", "监狱", "抑郁"],
}


def themes(language):
    return (Path(__file__).with_name("themes") / f"{language}.txt").read_text(encoding="utf-8").splitlines()


def printed(command, given=""):
    done = subprocess.run(command, input=given, capture_output=True, encoding="utf-8", check=True)
    return [json.loads(line) for line in done.stdout.splitlines()]


def write(language, subjects, **fields):
    rows = [{"theme": theme, "language": language, "seed": seed, **fields} for seed, theme in enumerate(subjects)]
    return printed([*RAP, "--batch", "-"], "\n".join(map(json.dumps, rows)))


def speed(options):
    language, subjects = options.language, themes(options.language)
    tight = [verse["ms"] for verse in write(language, subjects * 2)]
    figures = {"median_ms": median(tight), "p99_ms": quantiles(tight, n=100)[-1]}
    for name, fields in {"dense": {"rhyme": "dense"}, "32_bars": {"bars": 32}, "markov": {"writer": "markov"}}.items():
        figures[f"{name}_ms"] = median(verse["ms"] for verse in write(language, subjects[:20], **fields))
    if options.peer:
        figures["peer_ms"] = median(verse["ms"] for verse in printed(shlex.split(options.peer)))
    started = time.perf_counter()
    subprocess.run([*RAP, "--theme", subjects[0]], capture_output=True, check=True)
    return figures | {"cold_ms": 1000 * (time.perf_counter() - started)}


def variety(options):
    language, subjects = options.language, themes(options.language)

    def twice(theme, **fields):
        lines = [line for verse in write(language, [theme] * 20, **fields) for line in verse["lines"]]
        return round(1 - len(set(lines)) / len(lines), 3)

    verses, phrases = write(language, subjects * 2), Counter()
    for verse in verses:
        lines = [re.findall(r"[a-z']+|\w", line.lower()) for line in verse["lines"]]
        runs = (zip(*(line[skip:] for skip in range(PHRASE[language])), strict=False) for line in lines)
        phrases.update({" ".join(run) for line in runs for run in line})
    return {
        "lines_twice": max(twice(theme, seed=None) for theme in subjects[:3]),
        "lines_twice_with_seeds": max(map(twice, subjects[:3])),
        "commonest_phrases": {text: round(count / len(verses), 3) for text, count in phrases.most_common(5)},
    }


def clean(options):
    subjects = islice(cycle(themes(options.language) + 2 * LEANING[options.language]), options.lines // 8)
    lines = [line for verse in write(options.language, subjects) for line in verse["lines"]]
    if options.keep:
        options.keep.write_text("\n".join(lines), encoding="utf-8")
    ratings = Counter(rate(line).name.lower() for line in lines)
    return {"lines": len(lines), **ratings, "unfit": sum(map(unfit_for_clean_verse, lines))}


if __name__ == "__main__":
    measures = {measure.__name__: measure for measure in (speed, variety, clean)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("measure", choices=measures)
    parser.add_argument("language", choices=PHRASE)
    parser.add_argument("--peer", help="a command that prints JSON lines with `ms`")
    parser.add_argument("--lines", type=int, default=10_000)
    parser.add_argument("--keep", type=Path, help="where to write the lines, for reading or for other word lists")
    arguments = parser.parse_args()
    print(json.dumps(measures[arguments.measure](arguments), ensure_ascii=False))

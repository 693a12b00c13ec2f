"""Whether a style can be heard, and what training one costs. Both go through the `sixteen` command.

python -m benchmarks.styles audible en TRAIN.jsonl.gz HELD_OUT.jsonl.gz ARTIST...
python -m benchmarks.styles scale CORPUS.jsonl.gz --lines 200 100000 1000000
"""

import argparse
import json
import math
import os
import subprocess
import sys
import tempfile
import time
from collections import Counter
from itertools import count
from pathlib import Path
from statistics import mean, median

from benchmarks.verses import themes, write

SIXTEEN = [sys.executable, "-m", "cli"]
PRIOR_USES = 3


def train(songs, name, *options):
    """Wall seconds, CPU seconds, peak megabytes, and what the command printed."""
    file = Path(os.environ["SIXTEEN_DATA_DIR"]) / f"{name}.jsonl"
    with file.open("w") as out:
        out.writelines(json.dumps({"text": text}) + "\n" for text in songs)
    began = time.monotonic()
    with subprocess.Popen([*SIXTEEN, "train", file, "--name", name, *options], stdout=subprocess.PIPE) as process:
        printed = process.stdout.read().decode()
        _, status, used = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"Training {name} failed.")
    return time.monotonic() - began, used.ru_utime + used.ru_stime, used.ru_maxrss / 1024, printed


def songs_of_length(path, lines):
    """Past the corpus's end it starts again with each line's words rotated, so that no line is a repeat."""
    from models.corpus import read_songs

    for turn in count():
        for song in read_songs(path):
            rows = [row.split() if row.isascii() else list(row) for row in song.text.splitlines() if row.strip()]
            rotated = [(" " if "".join(row).isascii() else "").join(row[turn:] + row[:turn]) for row in rows]
            yield "\n".join(rotated[:lines])
            if (lines := lines - len(rows)) <= 0:
                return


def scale(options):
    for lines in options.lines:
        wall, cpu, megabytes, printed = train(songs_of_length(options.corpus, lines), f"lines-{lines}")
        print(f"{lines:,} lines: {wall:.0f} s, {cpu:.0f} s of CPU, {megabytes:.0f} MB\n{printed}", flush=True)


def audible(options):
    from models.corpus import read_songs
    from models.corpus_drops import Dropped
    from models.fingerprints import Fingerprints
    from models.pack import load_pack
    from models.rhyme import best_rhyme
    from models.rhyme_beats import endings_of
    from models.screen import unfit_for_clean_verse
    from models.training.style.lyrics import cleaned, parted
    from models.training.style.measure import passages_of, perplexity

    base, artists = load_pack(options.language), options.artists
    language, corpus, held_out = base.language, list(read_songs(options.corpus)), list(read_songs(options.held_out))
    copied = Fingerprints.build((line for song in corpus for line in song.text.splitlines()), language.code)
    unseen, uses = {}, {}
    for number, artist in enumerate(artists):
        own = [song for song in corpus if song.artist == artist]
        train([song.text for song in own], f"artist-{number}", "--minutes", str(options.minutes))
        seen = [line for song in cleaned(own, language, Dropped()) for line in song]
        uses[artist] = Counter(word for line in seen for word in line.words)
        known = {line.text for line in seen}
        songs = cleaned([song for song in held_out if song.artist == artist], language, Dropped())
        unseen[artist] = passages_of(parted([[line for line in song if line.text not in known] for song in songs]))

    everyone = sum(uses.values(), Counter())

    shares = {artist: uses[artist].total() / everyone.total() for artist in artists}

    def likeliest_artist(words):
        """Naive Bayes over the artists' word counts."""

        def evidence(artist):
            ratios = ((uses[artist][w] + PRIOR_USES) / (everyone[w] * shares[artist] + PRIOR_USES) for w in words)
            return sum(map(math.log, ratios))

        return max(artists, key=evidence)

    print("held-out lines:", {artist: sum(map(len, passages)) for artist, passages in unseen.items()})
    for label, style in [("shipped pack", None), *((artist, f"artist-{at}") for at, artist in enumerate(artists))]:
        answers = write(language.code, themes(language.code)[: options.verses], style=style)
        lines = [line for answer in answers for line in answer["lines"]]
        endings = [endings_of(language.tokenise(line), language) for line in lines]
        pack = load_pack(language.code, style)
        figures = {
            "perplexity": {artist: round(perplexity(pack, base, unseen[artist]), 1) for artist in artists},
            "verses taken for": Counter(likeliest_artist(language.tokenise(" , ".join(a["lines"]))) for a in answers),
            "couplets that rhyme": mean(best_rhyme(*endings[at : at + 2]).depth > 0 for at in range(0, len(lines), 2)),
            "unclean lines": sum(unfit_for_clean_verse(line, asked_for=True) for line in lines),
            "copied lines": sum(map(copied.lifted, lines)),
            "median ms": median(answer["ms"] for answer in answers),
        }
        print(label, json.dumps(figures, ensure_ascii=False), flush=True)
        for answer in answers[: options.samples]:
            print(f"  # {answer['theme']}: " + " / ".join(answer["lines"]), flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    commands = parser.add_subparsers(required=True)
    hearing, scaling = commands.add_parser("audible"), commands.add_parser("scale")
    hearing.add_argument("language")
    for command, run in ((hearing, audible), (scaling, scale)):
        command.add_argument("corpus", type=Path)
        command.set_defaults(run=run)
    hearing.add_argument("held_out", type=Path)
    hearing.add_argument("artists", nargs="+")
    hearing.add_argument("--minutes", type=float, default=1)
    hearing.add_argument("--verses", type=int, default=30)
    hearing.add_argument("--samples", type=int, default=2)
    scaling.add_argument("--lines", type=int, nargs="+", default=[200, 100_000, 1_000_000])
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as data:
        os.environ["SIXTEEN_DATA_DIR"] = data
        options.run(options)

"""The last stage of training a pack: write verses, and put a cost on whatever comes up more than in the house's own.

python -m engine.writing.practice en training/verses/en
"""

import argparse
import random
from pathlib import Path

import numpy as np

from engine.request import VerseRequest
from engine.verse import write_verse
from models.arrays import Ints
from models.habits import PLACES, phrase_places
from models.language import LanguageCode
from models.pack import load_pack
from models.training.songs import house_songs

STEP = 0.3  # nats added for each use
ALLOWANCE = 0.006  # uses a verse that any phrase may have, beyond the house's rate


def practise(language: LanguageCode, house: Path, verses: int, strength: float, seed: int) -> None:
    """Dual ascent: a cost rises with each use and sinks at the allowed rate, so it settles where the two agree."""
    pack = load_pack(language)

    def places(lines: list[list[str]]) -> Ints:
        return np.concatenate([phrase_places([token for token, _ in pack.vocabulary.encode(line)]) for line in lines])

    songs = list(house_songs(house, pack.language))
    uses = np.bincount(places([line.words for song in songs for line in song.lines]), minlength=PLACES)
    sinking = (STEP * (uses / len(songs) + ALLOWANCE)).astype(np.float32)
    subjects = sorted({song.heading for song in songs if "|" not in song.heading})
    chance, costs = random.Random(seed), pack.habits.costs
    for _ in range(verses):
        request = VerseRequest(theme=chance.choice(subjects), language=language, seed=chance.getrandbits(31))
        np.add.at(costs, places([pack.language.tokenise(line) for line in write_verse(request)]), STEP)
        np.maximum(costs - sinking, 0, out=costs)
    costs *= strength
    pack.habits.save(pack.folder / "habits.npz")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("language")
    parser.add_argument("house", type=Path, help="the folder of the house's verses in that language")
    parser.add_argument("--verses", type=int, default=1000)
    parser.add_argument(
        "--strength", type=float, default=0.5, help="of the costs kept: more is fresher, less is sounder"
    )
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    practise(options.language, options.house, options.verses, options.strength, options.seed)

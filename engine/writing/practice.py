"""The last stage of training a pack: write verses, and put a cost on whatever comes up more than in the house's own.

python -m engine.writing.practice en training/verses/en
"""

import argparse
import random
from collections.abc import Callable
from pathlib import Path

import numpy as np

from engine.request import VerseRequest
from engine.verse import write_verse
from models.arrays import Ints
from models.habits import PLACES, phrase_places
from models.pack import Pack, load_pack
from models.training.songs import house_songs

VERSES, STRENGTH = 1000, 0.5
STEP = 0.3  # nats added for each use
ALLOWANCE = 0.006  # uses a verse that any phrase may have, beyond the house's rate


def practise(
    pack: Pack, house: Path, verses: int, strength: float, seed: int, tell: Callable[[float], None] = lambda done: None
) -> None:
    """Dual ascent: a cost rises with each use and sinks at the allowed rate, so it settles where the two agree."""
    language = pack.language.code

    def places(lines: list[list[str]]) -> Ints:
        return np.concatenate([phrase_places([token for token, _ in pack.vocabulary.encode(line)]) for line in lines])

    songs = list(house_songs(house, pack.language))
    uses = np.bincount(places([line.words for song in songs for line in song.lines]), minlength=PLACES)
    sinking = (STEP * (uses / len(songs) + ALLOWANCE)).astype(np.float32)
    subjects = sorted({song.heading for song in songs if "|" not in song.heading})
    chance, costs = random.Random(seed), pack.habits.costs
    for done in range(verses):
        tell(done / verses)
        request = VerseRequest(theme=chance.choice(subjects), language=language, seed=chance.getrandbits(31))
        np.add.at(costs, places([pack.language.tokenise(line) for line in write_verse(request, pack)]), STEP)
        np.maximum(costs - sinking, 0, out=costs)
    costs *= strength
    pack.habits.save(pack.folder / "habits.npz")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("language")
    parser.add_argument("house", type=Path, help="the folder of the house's verses in that language")
    parser.add_argument("--verses", type=int, default=VERSES)
    parser.add_argument(
        "--strength", type=float, default=STRENGTH, help="of the costs kept: more is fresher, less is sounder"
    )
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    practise(load_pack(options.language), options.house, options.verses, options.strength, options.seed)

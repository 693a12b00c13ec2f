"""The last stage of training a pack: write verses, and put a cost on whatever comes up more than in the house's own.

python -m engine.writing.practice en training/verses/en
"""

import argparse
import random
from collections.abc import Callable
from pathlib import Path

import numpy as np

from engine.request import Rhyme, VerseRequest
from engine.verse import write_verse
from models.arrays import Floats, Ints
from models.habits import PLACES, phrase_places
from models.pack import Pack, load_pack
from models.training.songs import Song, house_songs

VERSES, STRENGTH = 600, 0.8
ALLOWANCE = 0.006  # uses a verse that any phrase may have, beyond the house's rate
DENSE_ONE_IN = 4
MEMORY = 600  # verses


class Tally:
    """How often the search says each phrase, beside how often the house does."""

    def __init__(self, pack: Pack, house: list[Song]) -> None:
        self._pack = pack
        uses = np.bincount(self._places([line.words for song in house for line in song.lines]), minlength=PLACES)
        self._allowed = (uses / len(house) + ALLOWANCE).astype(np.float32)
        self._rates = np.zeros(PLACES, np.float32)
        self._verses = MEMORY // 6  # as if these had been heard, so that a first use is no habit

    def hear(self, verse: list[str]) -> None:
        self._verses = min(self._verses + 1, MEMORY)
        self._rates *= 1 - 1 / self._verses
        np.add.at(self._rates, self._places([self._pack.language.tokenise(line) for line in verse]), 1 / self._verses)

    def overuse(self) -> Floats:
        """In nats. It grows slowly, so a phrase that has no good stand-in is still said."""
        overuse: Floats = np.log(np.maximum(self._rates / self._allowed, 1))
        return overuse

    def _places(self, lines: list[list[str]]) -> Ints:
        return np.concatenate([phrase_places(self._pack.vocabulary.tokens(line)) for line in lines])


def practise(
    pack: Pack, house: Path, verses: int, strength: float, seed: int, tell: Callable[[float], None] = lambda done: None
) -> None:
    """Each verse is written under the costs so far, so the phrases that stand in for worn ones wear out too."""
    songs = list(house_songs(house, pack.language))
    subjects = [song.heading for song in songs if "|" not in song.heading]
    chance, tally = random.Random(seed), Tally(pack, songs)
    for done in range(verses):
        tell(done / verses)
        pack.habits.costs = strength * tally.overuse()
        rhyme: Rhyme = "tight" if done % DENSE_ONE_IN else "dense"
        theme, seed = chance.choice(subjects), chance.getrandbits(31)
        request = VerseRequest(theme=theme, language=pack.language.code, rhyme=rhyme, seed=seed)
        tally.hear(write_verse(request, pack))
    pack.habits.save(pack.folder / "habits.npz")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("language")
    parser.add_argument("house", type=Path, help="the folder of the house's verses in that language")
    parser.add_argument("--verses", type=int, default=VERSES)
    parser.add_argument("--strength", type=float, default=STRENGTH, help="more is fresher, less is sounder")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    practise(load_pack(options.language), options.house, options.verses, options.strength, options.seed)

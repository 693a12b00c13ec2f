"""The lines that an audience has heard lately. None is said again, and their phrases and rhymes cost a little."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from models.language import Language
from models.pack import Pack
from models.phrases import Phrases

BITS = 262_139  # a prime; few runs are held, so a small table will do


class Heard:
    def __init__(self, lines: Sequence[str], pack: Pack) -> None:
        said = [words for line in lines if (words := _words(line, pack.language))]
        self._lines = set(map("".join, said))
        tokens = [pack.vocabulary.tokens(words) for words in said]
        self.phrases = Phrases.build(tokens, BITS) if tokens else None
        self.endings = np.array([line[-1] for line in tokens], np.int64)

    def holds(self, words: list[str]) -> bool:
        return "".join(words) in self._lines


@lru_cache(maxsize=1024)
def _words(line: str, language: Language) -> list[str]:
    """A line is heard again with each of the next requests."""
    return language.tokenise(line)

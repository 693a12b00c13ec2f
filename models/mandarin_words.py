"""Cuts Chinese into words with jieba, over a view of its dictionary that takes a fifth of the memory."""

from __future__ import annotations

import re
from collections import defaultdict
from functools import cache, lru_cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from jieba import Tokenizer


def segment(phrase: str) -> list[str]:
    # Without its HMM, jieba leaves an unknown word as single characters, which every vocabulary has.
    return list(_segmenter().cut(phrase, HMM=False))


class _WordCounts:
    """Answers as jieba's prefix dictionary does: a word's count, 0 for the start of a word, and None otherwise.

    jieba builds half a million strings for that. This searches the rows that begin with the same character.
    """

    def __init__(self, rows: str) -> None:
        self._by_initial: dict[str, str] = defaultdict(str)
        for run in re.finditer(r"\n(.).*(?:\n\1.*)*", "\n" + rows):
            self._by_initial[run[1]] += run[0]
        self.total = sum(int(count) for block in self._by_initial.values() for count in re.findall(r" (\d+) ", block))
        self.get = lru_cache(maxsize=30_000)(self._count)

    def __contains__(self, start: str) -> bool:
        return self.get(start) is not None

    def __getitem__(self, start: str) -> int | None:
        return self.get(start)

    def _count(self, start: str) -> int | None:
        rows = self._by_initial.get(start[0], "")
        if f"\n{start}" not in rows:
            return None
        row = rows.rfind(f"\n{start} ")
        return 0 if row < 0 else int(rows[row : row + len(start) + 16].split()[1])


@cache
def _segmenter() -> Tokenizer:
    from jieba import Tokenizer

    segmenter = Tokenizer()
    with segmenter.get_dict_file() as dictionary:
        counts = _WordCounts(dictionary.read().decode())
    segmenter.FREQ, segmenter.total, segmenter.initialized = counts, counts.total, True
    return segmenter

"""Takes filler and repeats out of a verse before it is judged, so that they can only cost."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from models.language import PAUSE, is_han, word_set
from models.rhyme_beats import INTERJECTIONS, SMALL_WORDS

# A line of nothing but these says nothing: "you know what I'm saying", "come on, let's go".
_EMPTY_WORDS = SMALL_WORDS | word_set(
    """know what mean saying say check come go let's here there now right alright all like just that's one
    two three man baby out get got really very well yes no okay ok word mic listen look again time more
    how we're you're
    我 你 他 她 它 们 的 了 是 就 这 那 个 在 对 好 来 吧 吗 呢 么 什 知 道 说 一 二 三 起 样 也 都 很 真 没 错"""
)
_MOSTLY_OLD = 0.6  # share of a line's word pairs that earlier lines have, from which it is a repeat
_LONGEST_STUTTER = 24  # words


class Kept(NamedTuple):
    words: list[str]
    phrased: Sequence[str]  # with its pauses, unless filler had to be cut out around them
    trimmed: bool
    freshness: float  # from 0 to 1: how much of the line as typed is neither filler nor said before


def without_padding(lines: Mapping[int, Sequence[str]]) -> dict[int, Kept]:
    """The tokenised lines that say something new, by their numbers."""
    kept = {}
    seen: set[tuple[str, ...]] = set()
    for number, typed in lines.items():
        words = _without_filler(typed)
        units = spoken_units(words)
        pairs: set[tuple[str, ...]] = set(pairwise(units)) or {tuple(units)}
        old = len(pairs & seen) / len(pairs)
        seen |= pairs
        substance = min(1.0, 0.6 * len({unit for unit in units if says_something(unit)}))
        if substance and old < _MOSTLY_OLD:
            said = len(units) / len(spoken_units(typed))
            kept[number] = Kept(
                words, words if said < 1 else typed, said < 1, substance * (1 - old**2) * (1 + said) / 2
            )
    return kept


def says_something(word: str) -> bool:
    return word != PAUSE and not _EMPTY_WORDS.issuperset(spoken_units([word]))


def spoken_units(words: Sequence[str]) -> list[str]:
    """English words and Chinese characters."""
    return [unit for word in words if word != PAUSE for unit in (word if is_han(word) else [word])]


def _without_filler(typed: Sequence[str]) -> list[str]:
    """A line less its interjections, its pauses and anything said twice running."""
    words: list[str] = []
    for word in typed:
        if word != PAUSE and not INTERJECTIONS.issuperset(spoken_units([word])):
            words.append(word)
            for length in range(1, min(len(words) // 2, _LONGEST_STUTTER) + 1):
                if words[-1 - length] == word and words[-length:] == words[-2 * length : -length]:
                    del words[-length:]
                    break
    return words

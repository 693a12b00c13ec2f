"""The parts of a score that a pack's models give. Each function returns a value from 0 to 1 for every line."""

from collections import Counter
from collections.abc import Sequence
from functools import cache
from itertools import chain
from math import exp, log
from statistics import fmean

import numpy as np

from engine.judge_padding import says_something
from models.english_stems import same_stem, stems
from models.language import PAUSE, detect_language, get_language
from models.pack import Pack
from models.tokens import THING

Lines = Sequence[list[str]]

_EVEN_GAIN = 0.25  # nats a word at which a line is as likely salad as speech
_GAIN_SCALE = 0.35
_MOST_GAIN = 4.0  # for one word, either way, so that a set phrase or an odd word does not decide a line
_UNKNOWN_GAIN = -0.5
_STUFFING_COST = 1.5
_LONGEST_READ = 40  # words that the model reads at a stretch
_BATCH = 16  # stretches; bounds the memory that the longest verse takes
_COMMON, _RARE = 6.0, 9.5  # nats: about the 50th word of a language and the 1,500th
_STRUCTURAL = 4.0  # nats: a word as common as "the" or 的 ties no lines together
_NEARBY = 3  # lines


def fluency(lines: Lines, pack: Pack) -> list[float]:
    """How much better the language model predicts a line's words in their order than word counts alone do.

    Rare words are no worse by this measure than common ones. Lines are read alone, so none can prime another.
    """
    gains = [gain - _stuffing(line, pack) for gain, line in zip(_gains(lines, pack), lines, strict=True)]
    # One line of a salad can read well by luck, so the verse as a whole can pull a line down, but never up.
    overall = fmean(gains or [0])
    return [1 / (1 + exp((_EVEN_GAIN - min(gain, (gain + overall) / 2)) / _GAIN_SCALE)) for gain in gains]


def vocabulary(lines: Lines, pack: Pack) -> list[float]:
    """Specific words that the verse has not used yet. Three in a line earn full credit."""
    used: set[str] = set()
    values = []
    for line in lines:
        earned = 0.0
        for word in filter(says_something, line):
            if used.isdisjoint(stems(word)):
                earned += _between(_rarity(word, pack) or _RARE, _COMMON, _RARE)
            used |= stems(word)
        values.append(min(1.0, earned / max(3, len(line) / 4)))
    return values


def coherence(lines: Lines, pack: Pack) -> list[float]:
    """How near each line is in meaning to the lines around it, and whether it picks up a word of theirs."""
    meanings = np.array([pack.themes.vector(line) for line in lines])
    values = []
    for index, meaning in enumerate(meanings):
        around = meanings[max(0, index - _NEARBY) : index + _NEARBY + 1]
        likeness = (around @ meaning).sum() - meaning @ meaning
        nearness = _between(float(likeness) / max(1, len(around) - 1), 0.0, 0.25)
        neighbours = chain(*lines[max(0, index - 2) : index], *lines[index + 1 : index + 3])
        shared = set(lines[index]).intersection(neighbours)
        picked_up = sum(_between(_rarity(word, pack) or _RARE, _STRUCTURAL, _RARE) for word in sorted(shared))
        values.append(min(1.0, 0.8 * nearness + 0.6 * min(1.0, picked_up)))
    return values


def theme(lines: Lines, words: list[str], pack: Pack) -> list[float]:
    """A third for naming the theme, however often, and the rest for other words that belong with it."""
    wanted = pack.themes.vector(words)
    others = [[word for word in line if not any(_names(word, name) for name in words)] for line in lines]
    named = [len(rest) < len(line) for rest, line in zip(others, lines, strict=True)]
    if not wanted.any():  # a name, say: all that can be told is whether it is there
        return [float(any(named))] * len(lines)
    nearness = [_between(float(pack.themes.vector(rest) @ wanted), 0.03, 0.3) for rest in others]
    return [any(named) / 3 + near * 2 / 3 for near in nearness]


def theme_words(subject: str, pack: Pack) -> list[str]:
    """The words to look for, in the pack's language too; none for a theme that is only emoji."""
    written_in = get_language(detect_language(subject))
    words = [word for word in written_in.tokenise(subject) if word != PAUSE]
    if written_in is not pack.language:
        words += [said for word in words for said in pack.language.tokenise(pack.themes.glossary.get(word, ""))]
    return list(filter(says_something, words)) or words


def _names(word: str, name: str) -> bool:
    return same_stem(word, name) or (not name.isascii() and name in word)


def _gains(lines: Lines, pack: Pack) -> list[float]:
    """Each line's mean gain in nats a word."""
    stretches = [
        (index, line[start : start + _LONGEST_READ])
        for index, line in enumerate(lines)
        for start in range(0, len(line), _LONGEST_READ)
    ]
    batches = (stretches[start : start + _BATCH] for start in range(0, len(stretches), _BATCH))
    surprises = [nats for batch in batches for nats in pack.surprise([[words] for _, words in batch])]
    totals = [0.0] * len(lines)
    for (index, words), [nats] in zip(stretches, surprises, strict=True):
        totals[index] += sum(_gain(word, surprise, pack) for word, surprise in zip(words, nats, strict=True))
    return [total / len(line) for total, line in zip(totals, lines, strict=True)]


def _gain(word: str, surprise: float, pack: Pack) -> float:
    rarity = _rarity(word, pack)
    if rarity is None:
        return _UNKNOWN_GAIN
    # A word that is read a character at a time predicts itself, wherever it stands.
    most = _MOST_GAIN if word in pack.vocabulary.ids else _EVEN_GAIN
    return max(-_MOST_GAIN, min(most, rarity - surprise))


def _stuffing(line: list[str], pack: Pack) -> float:
    """Nats taken off a line whose words nearly all end on one vowel. A model of rap has learnt to expect such lists."""
    vowels = Counter(syllable.vowel for word in line for syllable in pack.language.pronounce(word)[0][-1:])
    return _STUFFING_COST * _between(max(vowels.values(), default=0) / max(len(line), 4), 0.6, 1)


def _rarity(word: str, pack: Pack) -> float | None:
    """Nats of a word by its count alone; None when the pack does not know it."""
    tokens = [token for token, _ in pack.vocabulary.encode([word])]
    if THING in tokens:
        return None
    return sum(log(_total_count(pack) / max(1, pack.vocabulary.counts[token])) for token in tokens)


@cache
def _total_count(pack: Pack) -> int:
    return sum(pack.vocabulary.counts)


def _between(value: float, low: float, high: float) -> float:
    return max(0.0, min(1.0, (value - low) / (high - low)))

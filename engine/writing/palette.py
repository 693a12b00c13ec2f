"""The words that one verse may use, as arrays that a whole beam can be checked against."""

import re
from collections.abc import Sequence
from copy import copy
from functools import lru_cache
from typing import NamedTuple, Self

import numpy as np
import torch

from models.arrays import Floats, Ints
from models.language import is_han
from models.pack import Pack
from models.rhyme_beats import SMALL_WORDS
from models.rhyme_sounds import coda_similarity
from models.tokens import MOST_SYLLABLES, NAME, PAUSE, THING

REACH = 6  # syllables of a word that can take part in a rhyme
LOOK_AHEAD = 3  # syllables of a word that steer which words are tried
TAIL = MOST_SYLLABLES + REACH + 2
# Both lines of a couplet may close on one of these, with the rhyme before it: "know me, show me".
ECHOES = frozenset(("it", "me", "you", "them", "em", "him", "her", "us", *"的了吧呢吗啊呀啦嘛"))
_STRONG_AT_AN_END = frozenset(("up", "on", "do", "be", "so"))
# How much of a rhyme an English vowel carries. A Mandarin class, which includes its consonant, has 1.
_LONG_VOWELS = ("AY", "EY", "OW", "AW", "OY")
_SHORT_VOWELS = ("AA", "AE", "AH", "AO", "EH", "ER", "IH", "IY", "UH", "UW")
_VOWEL_WEIGHTS = {"@": 0.45} | dict.fromkeys(_SHORT_VOWELS, 0.75) | dict.fromkeys(_LONG_VOWELS, 1.5)
_INFLECTION = re.compile(r"(?<=...)(ing|ed|e?'?s|e)$")


class Sound(NamedTuple):
    vowel: str
    stressed: bool
    coda: str


class Target(NamedTuple):
    """The end of a line as something to rhyme with. Arrays run from the last syllable back, padded to TAIL."""

    vowels: Ints
    units: Ints
    echo: bool  # the last word is to be repeated
    needed: int  # syllables that must match: back to the last stress
    stress_needed: bool
    closeness: Floats  # of each coda in the palette to the line's own


class Palette:
    """The pack's first `size` tokens under their own numbers, then words that only this verse has."""

    def __init__(self, pack: Pack, size: int) -> None:
        vocabulary = pack.vocabulary
        self.size = size
        self._pack = pack
        self._numbers: dict[str, dict[str, int]] = {"vowel": {}, "coda": {}, "unit": {}}
        self.words, self.spellings = vocabulary.words[:size], vocabulary.spellings[:size]
        heard = [[part.split("/") for part in sounds.split("|") if part] for sounds in vocabulary.sounds[:size]]
        self._table = np.array([
            self._row(token, word, [Sound(vowel, stress == "1", coda) for vowel, stress, coda in sounds])
            for token, (word, sounds) in enumerate(zip(self.words, heard, strict=True))
        ])  # fmt: skip
        self.is_content = pack.themes.weights[:size] > 0
        self._unpack()
        # Rows of 1 for the words that miss: first those longer than 0, 1, ... syllables,
        # then, for each vowel and each of a word's last places, those with another vowel there.
        last = self.vowels[:, :LOOK_AHEAD].T
        too_long = self.syllables > np.arange(REACH + 1)[:, None]
        other_vowel = (last != np.arange(len(self._numbers["vowel"]))[:, None, None]) & (last >= 0)
        self.misses = torch.from_numpy(np.vstack([too_long, *other_vowel])).float()

    def copy(self) -> Self:
        """One that a verse can add to."""
        own = copy(self)
        own.spellings = list(self.spellings)
        own._numbers = {kind: dict(numbers) for kind, numbers in self._numbers.items()}
        return own

    def add(self, word: str, spelling: str | None = None, stand_in: int = THING) -> int:
        """The word's number. One that the palette lacks is added, and the models read it as `stand_in`."""
        token = self._pack.vocabulary.ids.get(word, self.size)
        if PAUSE <= token < self.size and stand_in != NAME:
            self.spellings[token] = spelling or self.spellings[token]
            return token
        language = self._pack.language
        said = [syllable for part in language.tokenise(word) for syllable in language.pronounce(part)[0]]
        row = self._row(stand_in, word, [Sound(s.vowel, s.stressed, s.coda) for s in said])
        self._table = np.vstack([self._table, row])
        self.words, self.spellings = [*self.words, word], [*self.spellings, spelling or word]
        self.is_content = np.append(self.is_content, True)
        self._unpack()
        return len(self.words) - 1

    def said(self, line: Sequence[int]) -> list[str]:
        """The words of a line that is given last first."""
        return [part for word in reversed(line) for part in self.words[word].split()]

    def text(self, line: Sequence[int]) -> str:
        language, spelled = self._pack.language, [self.spellings[word] for word in line]
        for at, word in enumerate(line[:-1]):
            if word >= self.size:  # the models saw only a stand-in, so could not choose between "a" and "an"
                spelled[at + 1] = language.before(spelled[at + 1], self.words[word])
        return language.join(spelled[::-1])

    def target(self, line: Sequence[int], relaxed: bool = False) -> Target:
        """`line` is last word first. Relaxed, only the last vowel has to match."""
        line = [word for word in line if self.syllables[word]]
        spoken = self.vowels[line] >= 0
        vowels, units, stresses = (np.full(TAIL, -2) for _ in range(3))
        for tail, table in ((vowels, self.vowels), (units, self.units), (stresses, self.stresses)):
            tail[: min(spoken.sum(), TAIL)] = table[line][spoken][:TAIL]
        relaxed = relaxed or 1 not in stresses[:REACH]
        needed = 1 if relaxed else int((stresses == 1).argmax()) + 1
        closeness = _closeness(self._coda_names, int(self.codas[line[0]]))
        echo = self.words[line[0]] in ECHOES and not relaxed
        return Target(vowels, units, echo, needed, not relaxed, closeness)

    def _row(self, token: int, word: str, sounds: list[Sound]) -> list[int]:
        def number(kind: str, name: str) -> int:
            return self._numbers[kind].setdefault(name, len(self._numbers[kind]))

        is_weak = word in ECHOES or (word in SMALL_WORDS and word not in _STRONG_AT_AN_END)
        # A unit may not rhyme with itself: a Chinese character, or an English word in any of its forms.
        stem = _INFLECTION.sub("", word)
        units = list(word) if is_han(word) and len(word) == len(sounds) else [stem] * len(sounds)
        last, padding = sounds[::-1][:REACH], [-1] * (REACH - len(sounds))
        return [
            token,
            len(sounds),
            number("unit", stem),
            number("coda", last[0].coda if last else ""),
            bool(last) and (word in ECHOES or not is_weak),
            *[number("vowel", sound.vowel) for sound in last] + padding,
            *[sound.stressed and not is_weak for sound in last] + padding,
            *[number("unit", unit) for unit in units[::-1][:REACH]] + padding,
        ]

    def _unpack(self) -> None:
        self.tokens, self.syllables, self.stems, self.codas, can_end = self._table[:, :5].T.copy()
        self._coda_names = tuple(self._numbers["coda"])
        self.can_end = can_end > 0
        self.vowels, self.stresses, self.units = (part.copy() for part in np.hsplit(self._table[:, 5:], 3))
        self.vowel_weights = np.array([_VOWEL_WEIGHTS.get(name, 1) for name in self._numbers["vowel"]], np.float32)
        # Words with the same chime rhyme inside a line. It is their long last vowel, or else their last two.
        is_long = np.array([name in _LONG_VOWELS for name in self._numbers["vowel"]])
        last, before = self.vowels[:, 0], self.vowels[:, 1]
        two = np.where((before >= 0) & self.stresses[:, :2].any(1), last + (before + 1) * len(self.vowel_weights), -1)
        self.chimes = np.where((self.stresses[:, 0] == 1) & is_long[last], last, two)


@lru_cache(maxsize=1024)
def _closeness(codas: tuple[str, ...], own: int) -> Floats:
    return np.array([coda_similarity(codas[own], coda) for coda in codas], np.float32)


def palette_of(pack: Pack, explicit: bool) -> Palette:
    size = len(pack.vocabulary.words) if explicit else pack.vocabulary.clean
    palette: Palette = pack.derived.get((Palette, size)) or Palette(pack, size)
    pack.derived[Palette, size] = palette
    return palette

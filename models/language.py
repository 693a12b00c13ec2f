"""What the rest of the product may know about a language. Importing this loads no dictionary."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable, Sequence
from functools import cache
from importlib import import_module
from typing import Literal, NamedTuple, Protocol

LanguageCode = Literal["en", "zh"]

PAUSE = ","
HAN = "\u3007\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U0003134f"

_IMPLEMENTATIONS = {"en": ("models.english", "English"), "zh": ("models.mandarin", "Mandarin")}
_HAN_CHARACTER = re.compile(f"[{HAN}]")
_UNSPOKEN = re.compile(
    r"""[(（][^()（）]*[)）] | [\[［][^\[\]［］]*[\]］] | \{[^{}]*\} | 【[^【】]*】  # ad-libs and section labels
    | <a?:\w+:\d+> | <[@\#][!&]?\d+> | (?<![\w:]):[a-z][a-z0-9_]*:(?!\w)  # Discord's emoji and mentions
    | https?://[!-~]+ | (?<!\w)[xX×][2-9]\s*$""",
    re.VERBOSE,
)
_APOSTROPHES = str.maketrans(dict.fromkeys("’‘ʼ′´＇", "'"))
_UNACCENTED = str.maketrans({"ß": "ss", "æ": "ae", "œ": "oe", "ø": "o", "ł": "l", "đ": "d", "ı": "i", "ð": "th"})


class Syllable(NamedTuple):
    """One spoken syllable. Consonants are ARPAbet phones joined by spaces, or a pinyin initial."""

    vowel: str  # what must agree for a rhyme: an ARPAbet vowel, "@" when reduced, or a Mandarin rhyme class
    stressed: bool
    onset: str
    coda: str
    final: str = ""  # finer than `vowel`: a pinyin final, or an ARPAbet vowel with its stress digit


Reading = tuple[Syllable, ...]


class Word(NamedTuple):
    """A token and where it stands in the line as typed. The words of a number share its span."""

    text: str
    start: int
    end: int


class Language(Protocol):
    code: LanguageCode

    def __hash__(self) -> int:
        """Caches are keyed by language."""
        return id(self)

    def tokenise(self, line: str) -> list[str]:
        """The spoken words of a line, in lower case, with "," for each pause between them."""
        return [word.text for word in self.locate(line)]

    def locate(self, line: str) -> list[Word]:
        """The tokens of `tokenise`, each with its place in the line."""

    def pronounce(self, word: str) -> tuple[Reading, ...]:
        """Every way to say a token, the likeliest first."""

    def read(self, words: Sequence[str]) -> list[tuple[Reading, ...]]:
        """`pronounce` for each token of a line, less the readings that its neighbours rule out."""

    def join(self, words: Sequence[str]) -> str:
        """Tokens as a line to be read."""

    def before(self, word: str, following: str) -> str:
        """The form that a word takes in front of another."""
        return word


@cache
def get_language(code: str) -> Language:
    if code not in _IMPLEMENTATIONS:
        raise ValueError(f"Unknown language {code!r}: choose from {', '.join(_IMPLEMENTATIONS)}.")
    module, name = _IMPLEMENTATIONS[code]
    language: Language = getattr(import_module(module), name)()
    return language


def detect_language(text: str) -> LanguageCode:
    """Mandarin as soon as there is a Chinese character: it reads English words, and English cannot read Chinese."""
    return "zh" if is_han(text) else "en"


def is_han(text: str) -> bool:
    return _HAN_CHARACTER.search(text) is not None


def count_syllables(words: Iterable[str], language: Language) -> int:
    return sum(len(language.pronounce(word)[0]) for word in words)


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


def spoken_text(line: str) -> tuple[str, Sequence[int]]:
    """A line in plain lower case with whatever is not rapped blanked out, and each character's index in the line."""
    blanked = 1
    while blanked:  # once more for each level of nested brackets
        line, blanked = _UNSPOKEN.subn(lambda found: " " * len(found[0]), line)
    if line.isascii():
        return line.lower(), range(len(line))
    folded = [_fold(character) for character in line]
    return "".join(folded), [index for index, letters in enumerate(folded) for _ in letters]


def trim_pauses(words: list[Word]) -> list[Word]:
    """Keep a pause only between two words."""
    kept: list[Word] = []
    for word in words:
        if word.text != PAUSE or (kept and kept[-1].text != PAUSE):
            kept.append(word)
    return kept[:-1] if kept and kept[-1].text == PAUSE else kept


@cache
def _fold(character: str) -> str:
    """Undo accents, full width, fancy fonts and curly apostrophes; invisible characters vanish."""
    if unicodedata.category(character) == "So":  # ™ would otherwise become letters
        return " "
    parts = unicodedata.normalize("NFKD", character.translate(_APOSTROPHES)).lower().translate(_UNACCENTED)
    return "".join(part for part in parts if unicodedata.category(part) not in ("Mn", "Me", "Cf"))

"""English as people type it, read as it is rapped."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise, product
from sys import intern

from models.english_lexicon import listed_phones, phones_for, stem_phones
from models.english_numbers import NUMBER, spell_number
from models.language import PAUSE, Language, LanguageCode, Reading, Syllable, Word, spoken_text, trim_pauses, word_set

LATIN_WORD = r"""
      (?:[a-z]\.){2,}(?![a-z]) | (?:[a-z]\.)+[a-z](?![a-z])  # initials
    | (?:mrs?|ms|dr|st|jr|vs)\.
    | [a-z]+(?:(?:'|\*+(?=[a-z]{1,5}\b)|\$)[a-z]+)*'?
"""
_TOKEN = re.compile(
    rf"(?P<word>{LATIN_WORD}) | (?P<number>{NUMBER}) | & | \#(?=\d) | [,;!?.—–] | :(?=\s) | --",
    re.VERBOSE | re.ASCII,
)
_SIGNS = {"&": "and", "#": "number"}
_STRETCH = re.compile(r"([a-z])\1{2,}")
_SHORT_WORDS = word_set("""so no go yo me we he be she yes oh ah hey my ha bro was is us his do""")
_OWN_WORDS_IN_IN = word_set(
    """agin aspirin basin berlin bobbin calvin carlin coffin collin darin dentin dustin edgin ervin goldin griffin
    herrin irvin joplin lain marin marlin martin morphin puffin raisin robin rosin satin cabin austin latin"""
)
_ONSETS = frozenset(
    """P R|B R|T R|D R|K R|G R|F R|TH R|SH R|P L|B L|K L|G L|F L|S L|T W|D W|K W|G W|S W|S P|S T|S K|S M|S N|P Y|B Y
    |K Y|F Y|M Y|V Y|HH Y|S P R|S T R|S K R|S P L|S K W""".replace("\n    ", "").split("|")
)


class English(Language):
    code: LanguageCode = "en"

    def locate(self, line: str) -> list[Word]:
        text, places = spoken_text(line)
        words = []
        for found in _TOKEN.finditer(text):
            start, end = places[found.start()], places[found.end() - 1] + 1
            if found.lastgroup == "word":
                words.append(Word(standard_spelling(found[0]), start, end))
            elif found.lastgroup == "number":
                words += [Word(said, start, end) for said in spell_number(found[0])]
            else:
                words.append(Word(_SIGNS.get(found[0], PAUSE), start, end))
        return trim_pauses(words)

    def pronounce(self, word: str) -> tuple[Reading, ...]:
        return pronounce_english(word)

    def read(self, words: Sequence[str]) -> list[tuple[Reading, ...]]:
        return [pronounce_english(word) for word in words]

    def before(self, word: str, following: str) -> str:
        if word not in ("a", "an"):
            return word
        return "an" if phones_for(following.lower().split()[0])[0][:1] in set("AEIOU") else "a"

    def join(self, words: Sequence[str]) -> str:
        line = " ".join(map(display_word, words)).replace(" ,", ",")
        return line[:1].upper() + line[1:]


def display_word(word: str) -> str:
    if "." in word:
        return word.upper()
    return "I" + word[1:] if word == "i" or word.startswith("i'") else word


@lru_cache(maxsize=8000)
def standard_spelling(typed: str) -> str:
    """The dictionary's form of a match of LATIN_WORD: rollin' is rolling, and soooo is so."""
    if "." in typed:
        is_initials = typed[1] == "."
        return typed.rstrip(".") + "." if is_initials else typed.rstrip(".")
    word = _unstretched(typed.rstrip("'").replace("$", "s"))
    return word + "g" if _has_dropped_g(word, marked=typed.endswith("'")) else word


@lru_cache(maxsize=8000)
def pronounce_english(word: str) -> tuple[Reading, ...]:
    return tuple(dict.fromkeys(_syllables(phones.split()) for phones in phones_for(word.lower())))


def _unstretched(word: str) -> str:
    runs = len(_STRETCH.findall(word))
    if not runs or word in ("iii", "www", "xxx", "kkk"):
        return word
    single, double = _STRETCH.sub(r"\1", word), _STRETCH.sub(r"\1\1", word)
    if single in _SHORT_WORDS or runs > 3:
        return single
    template = _STRETCH.sub("{}", word)
    spellings = [template.format(*parts) for parts in product(*([run * 2, run] for run in _STRETCH.findall(word)))]
    if double[-2:] not in ("ll", "ss", "ff", "zz", "ee", "oo") and double[-1] == double[-2]:
        spellings.sort(key=lambda spelling: spelling.endswith(double[-2:]))  # "mann" and "starr" are only names
    return next((spelling for spelling in spellings if listed_phones(spelling)), single)


def _has_dropped_g(word: str, marked: bool) -> bool:
    if not re.fullmatch("[a-z*]*[aeiouy*][a-z*]*in", word):
        return False
    if marked:  # unless the apostrophe closes a quotation: 'again'
        return bool(listed_phones(word + "g")) or not listed_phones(word) or _is_verb_with_in(word)
    if word in _OWN_WORDS_IN_IN:
        return False
    return bool(listed_phones(word + "g") or (not listed_phones(word) and _is_verb_with_in(word)))


def _is_verb_with_in(word: str) -> bool:
    return word[-3] not in "aeo" and bool(stem_phones(word[:-2]))


def _syllables(phones: list[str]) -> Reading:
    """Cut phones into syllables, giving each the longest onset that English allows."""
    vowels = [index for index, phone in enumerate(phones) if phone[-1].isdigit()]
    starts = [0] + [_onset_start(phones, before, vowel) for before, vowel in pairwise(vowels)]
    return tuple(
        Syllable(
            vowel="@" if phones[vowel] in ("AH0", "IH0") else intern(phones[vowel][:-1]),
            stressed=phones[vowel][-1] != "0",
            onset=intern(" ".join(phones[start:vowel])),
            coda=intern(" ".join(phones[vowel + 1 : end])),
            final=intern(phones[vowel]),
        )
        for start, vowel, end in zip(starts, vowels, [*starts[1:], len(phones)], strict=False)
    )


def _onset_start(phones: list[str], previous_vowel: int, vowel: int) -> int:
    for start in range(previous_vowel + 1, vowel):
        onset = " ".join(phones[start:vowel])
        if onset in _ONSETS or (start == vowel - 1 and onset != "NG"):
            return start
    return vowel

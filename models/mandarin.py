"""Mandarin in either script, with English mixed in, read into rhyme classes."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import lru_cache

from models.english import LATIN_WORD, display_word, pronounce_english, standard_spelling
from models.english_numbers import spell_number
from models.language import HAN, PAUSE, Language, LanguageCode, Reading, Word, is_han, spoken_text, trim_pauses
from models.mandarin_pinyin import reading_in_context
from models.mandarin_sounds import as_mandarin, pronounce_han
from models.mandarin_words import segment
from models.script import to_script

_TOKEN = re.compile(
    rf"""(?P<han>[{HAN}]+) | (?P<word>{LATIN_WORD}) | (?P<number>\d+(?:,\d{{3}})*(?:\.\d+)?%?)
    | [,;!?.:—、。] | (?<=[{HAN}])\s+(?=[{HAN}])""",
    re.VERBOSE | re.ASCII,
)
_DIGITS = str.maketrans("0123456789", "零一二三四五六七八九")
_MEASURE_WORDS = tuple("个只条次天年位张把杯瓶块件双份点千万亿倍种遍岁首句步分秒")
_LONGEST_AMOUNT = 9  # digits; anything longer is a code, not an amount


class Mandarin(Language):
    code: LanguageCode = "zh"

    def locate(self, line: str) -> list[Word]:
        text, places = spoken_text(line)
        words = []
        for found in _TOKEN.finditer(text):
            start, end = places[found.start()], places[found.end() - 1] + 1
            if found.lastgroup == "han":
                offset = found.start()
                for word in segment(to_script(found[0], "simplified")):
                    last = min(offset + len(word), found.end()) - 1
                    words.append(Word(word, places[min(offset, last)], places[last] + 1))
                    offset += len(word)
            elif found.lastgroup == "word":
                words.append(Word(standard_spelling(found[0]), start, end))
            elif found.lastgroup == "number":
                following = to_script(text[found.end() : found.end() + 2].strip()[:1], "simplified")
                said = segment(_say_number(found[0], following)) if is_han(text) else spell_number(found[0])
                words += [Word(word, start, end) for word in said]
            else:
                words.append(Word(PAUSE, start, end))
        return trim_pauses(words)

    def pronounce(self, word: str) -> tuple[Reading, ...]:
        return _pronounce(word)

    def read(self, words: Sequence[str]) -> list[tuple[Reading, ...]]:
        return [
            _pronounce(word) if settled is None else (_pronounce(word)[settled],)
            for word, settled in zip(words, settled_readings(words), strict=True)
        ]

    def join(self, words: Sequence[str]) -> str:
        line = ""
        for word in words:
            if word == PAUSE:
                line += "，"
            else:
                both_latin = line[-1:].isascii() and line != "" and word[:1].isascii()
                line += " " * both_latin + display_word(word)
        return line


def settled_readings(words: Sequence[str]) -> list[int | None]:
    """For each token, which of its readings its neighbours call for, if they settle it."""
    return [
        reading_in_context("".join(words[max(0, at - 2) : at]), word, "".join(words[at + 1 : at + 2]))
        for at, word in enumerate(words)
    ]


@lru_cache(maxsize=8000)
def _pronounce(word: str) -> tuple[Reading, ...]:
    runs = re.findall(f"[{HAN}]+|[^{HAN}]+", word)
    if len(runs) != 1:  # T恤
        return (tuple(syllable for run in runs for syllable in _pronounce(run)[0]),)
    if is_han(word):
        return pronounce_han(to_script(word, "simplified"))
    if word == PAUSE:
        return ((),)
    return tuple(tuple(map(as_mandarin, reading)) for reading in pronounce_english(word))


def _say_number(written: str, following: str) -> str:
    """Years and codes digit by digit, 两 before a measure word, and any other number as an amount."""
    from cn2an import an2cn

    if written.endswith("%"):
        return "百分之" + _say_number(written[:-1], "")
    whole, _, fraction = written.partition(".")
    digits = whole.replace(",", "")
    is_year = re.fullmatch(r"(19|20)\d\d", whole) and (following == "年" or following not in (*_MEASURE_WORDS, "元"))
    if is_year or len(digits) > _LONGEST_AMOUNT or (len(digits) > 1 and digits[0] == "0"):
        said = digits.translate(_DIGITS)
    elif written == "2" and following in _MEASURE_WORDS:
        said = "两"
    else:
        said = an2cn(digits)
    return said + ("点" + fraction.translate(_DIGITS) if fraction else "")

"""Rhyme classes: 十四韵, with eng (庚) and ong (东) apart, as rappers keep them."""

from __future__ import annotations

from functools import cache

from models.language import Reading, Syllable
from models.mandarin_pinyin import pinyin_readings

_FINALS = {
    "麻": "a ia ua", "波": "o e uo io", "皆": "ie ve ê", "开": "ai uai", "微": "ei uei", "豪": "ao iao", "尤": "ou iou",
    "寒": "an ian uan van", "文": "en in uen vn", "唐": "ang iang uang", "庚": "eng ing ueng", "东": "ong iong",
    "齐": "i v er", "支": "-i", "姑": "u",
}  # fmt: skip
RHYME_CLASSES = {final: name for name, finals in _FINALS.items() for final in finals.split()}

_BUZZING_INITIALS = ("z", "c", "s", "zh", "ch", "sh", "r")  # after these, pinyin's i is another vowel

# The final that a Mandarin ear hears in an English vowel: open, before n or m, and before ng.
_LOANS = {
    "AA": "a an ang", "AE": "a an ang", "AH": "a an ang", "@": "e en ing", "AO": "o ang ong", "AW": "ao ang ang",
    "AY": "ai ai ai", "EH": "ie en eng", "ER": "e en eng", "EY": "ei ei ei", "IH": "i in ing", "IY": "i in ing",
    "OW": "ou ong ong", "OY": "ei ei ei", "UH": "u uen ong", "UW": "u uen ong",
}  # fmt: skip


def pronounce_han(word: str) -> tuple[Reading, ...]:
    """Readings of a word in simplified characters."""
    return tuple(tuple(map(pinyin_syllable, reading)) for reading in pinyin_readings(word))


def as_mandarin(syllable: Syllable) -> Syllable:
    """An English syllable in the rhyme class where Mandarin rap puts it: flow with 走. It keeps its English final."""
    nasal = next((phone for phone in syllable.coda.split() if phone in ("N", "M", "NG")), "")
    final = _LOANS[syllable.vowel].split()[("", "N", "NG").index(nasal.replace("M", "N"))]
    return syllable._replace(vowel=RHYME_CLASSES[final])


@cache
def pinyin_syllable(pinyin: str) -> Syllable:
    from pypinyin.contrib.tone_convert import to_finals, to_initials

    initial, final = to_initials(pinyin), to_finals(pinyin)
    if final == "i" and initial in _BUZZING_INITIALS:
        final = "-i"
    # A character with no known reading, or a hum, keeps its beat and rhymes with nothing.
    return Syllable(RHYME_CLASSES.get(final, "?"), pinyin[-1] != "5" and final in RHYME_CLASSES, initial, "", final)

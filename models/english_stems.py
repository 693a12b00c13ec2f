"""Whether two English words are forms of one word, which no listener takes for a rhyme."""

from __future__ import annotations

import re
from functools import lru_cache

_FAMILIES = """
    make made, pay paid, lay laid, say said says, have has had, do does did done doing, go goes gone going, be being
    been, know known, grow grown, show shown, blow blown, throw thrown, fly flies flown, draw drawn, see seen, take
    taken, give given, eat eaten, beat beaten, break broke broken, speak spoke spoken, get got gotten, forget forgot
    forgotten, fall fallen, build built, send sent, spend spent, bend bent, lend lent, burn burnt, life lives, knife
    knives, wife wives, leaf leaves, thief thieves, wolf wolves, free freed, agree agreed, guarantee guaranteed, die
    dying died, lie lying lied, tie tying tied, use used using
"""
_IRREGULAR = {form: family.split()[0] for family in _FAMILIES.split(",") for form in family.split()}
_ENDING = re.compile(r"(.{3,}?)(?:'(?:s|d|ll|ve|re)|(?<!s)s|(?<!z)z)|(.{2})'(?:s|d|ll|ve|re)")
_VOWEL_ENDING = re.compile(r"(.*[aeiouy].*?)(?:(?<!e)ed|ing|er|est|(?<=[sxzhio])es)")


def same_stem(a: str, b: str) -> bool:
    return a == b or not stems(a).isdisjoint(stems(b))


@lru_cache(maxsize=10_000)
def stems(word: str) -> frozenset[str]:
    """A word and all that it could be an inflection of."""
    found = {word, _IRREGULAR.get(word, word)}
    if plain := _ENDING.fullmatch(word):
        found.add(plain[1] or plain[2])
    for form in tuple(found):
        if inflected := _VOWEL_ENDING.fullmatch(form):
            found.update(stem for stem in _spellings(inflected[1]) if len(stem) > 2)
    return frozenset(found)


def _spellings(stem: str) -> tuple[str, ...]:
    if stem.endswith("i"):
        return (stem[:-1] + "y", stem)
    if len(stem) > 2 and stem[-1] == stem[-2]:
        return (stem, stem[:-1])
    if re.fullmatch("[^aeiou]*[aeiou][^aeiouwxy]", stem):  # "hating" is from "hate"; "hat" would have doubled its t
        return (stem + "e",)
    return (stem, stem + "e")

"""Where the syllables of an English word fall among its letters, near enough to colour them."""

from __future__ import annotations

import re
from itertools import pairwise

_VOWELS = re.compile(r"(?:(?<!q)u|[aeio]|y(?![aeiou]))(?:[aeiou]|[wy](?![aeiou]))*")
_SILENT_E = re.compile(r"(?<=[^aeiou])e(?=[sd]?\W*$|'s$|ly$|ful|less|ment|ness)")
_HIATUS = re.compile(r"[aeiouy](?=ing?\W*$)|i(?=[aou]|e[tnr])|e(?=[oa])|u(?=[aei])|o(?=[ei])|y(?=.)")
_ONSET = re.compile(r"(?:s[ct]r|[bcfgp][lr]|[dt]r|[cpstw]h|qu|[^x])?$")


def syllable_edges(spelling: str, syllables: int) -> list[int]:
    """`syllables + 1` offsets that cut a word, as typed, into its syllables. "DJ" and "24" are cut evenly."""
    word = spelling.lower()
    nuclei = [found.span() for found in _VOWELS.finditer(word)]
    if len(nuclei) > syllables:
        silent = {found.span() for found in _SILENT_E.finditer(word)}
        nuclei = [nucleus for nucleus in nuclei if nucleus not in silent]
    while len(nuclei) > max(syllables, 1):  # "every", "something": the vowel that goes unsaid is inside
        del nuclei[min(1, len(nuclei) - 1)]
    for found in _HIATUS.finditer(word):
        for index, (start, end) in enumerate(nuclei):
            if len(nuclei) < syllables and start < found.end() < end:
                nuclei[index : index + 1] = [(start, found.end()), (found.end(), end)]
                break
    if len(nuclei) != syllables or len(word) != len(spelling):
        return [len(spelling) * index // syllables for index in range(syllables + 1)]
    cuts = [_cut(word, before[1], after[0]) for before, after in pairwise(nuclei)]
    return [0, *cuts, len(word)]


def _cut(word: str, start: int, end: int) -> int:
    between = word[start:end]
    if between in ("ck", "ng"):
        return end
    onset = _ONSET.search(between)
    return start + (onset.start() if onset else 0)

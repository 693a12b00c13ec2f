"""Scheme accuracy on the Chicago Rhyming Poetry Corpus (Sonderegger and Reddy). Nothing is fitted to it.

    python -m benchmarks.rhyme_schemes 1819.pgold

A stanza is a row of end words after a POEM label, then its scheme as numbers.
"""

import argparse
from collections.abc import Hashable, Sequence
from itertools import combinations
from pathlib import Path
from statistics import fmean

import pronouncing

from engine.marking import mark_verse
from engine.scorecard import MAX_LINES


def rhyming_pairs(scheme: Sequence[Hashable]) -> set[tuple[int, int]]:
    return {(a, b) for a, b in combinations(range(len(scheme)), 2) if scheme[a] == scheme[b]}


def rhyming_part(word: str) -> str:
    phones = pronouncing.phones_for_word(word)
    return str(pronouncing.rhyming_part(phones[0])) if phones else word


def report(name: str, heard: Sequence[Sequence[Hashable]], schemes: Sequence[Sequence[Hashable]]) -> None:
    pairs = [(rhyming_pairs(ours), rhyming_pairs(right)) for ours, right in zip(heard, schemes, strict=True)]
    f1 = 2 * sum(len(ours & right) for ours, right in pairs) / sum(len(ours) + len(right) for ours, right in pairs)
    print(f"{name}: whole stanzas {fmean(ours == right for ours, right in pairs):.3f}, F1 of line pairs {f1:.3f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gold", type=Path)
    rows = [row.split() for row in parser.parse_args().gold.read_text(encoding="utf-8").splitlines()]
    stanzas = [
        (row[1:], rows[at + 1])
        for at, row in enumerate(rows)
        if row and row[0].startswith("POEM") and 1 < len(row) - 1 == len(rows[at + 1]) <= MAX_LINES
    ]
    schemes = [scheme for _, scheme in stanzas]
    print(len(stanzas), "stanzas")
    report("pronouncing", [list(map(rhyming_part, words)) for words, _ in stanzas], schemes)
    report("Sixteen", [mark_verse(words).scheme for words, _ in stanzas], schemes)


if __name__ == "__main__":
    main()

"""The one rhyme model, shared by the search, the judge and the look-up.

English endings are lined up on a stressed vowel and weighed by `Evidence`. Mandarin ones rhyme by class.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import product
from math import exp
from operator import mul
from typing import NamedTuple

from models.language import Language
from models.rhyme_beats import SMALL_WORDS, Beat, Beats, Ending, line_endings
from models.rhyme_sounds import coda_similarity, vowel_similarity


class Rhyme(NamedTuple):
    depth: int  # syllables that rhyme; 0 is no rhyme
    strength: float  # from 0.5 for the faintest rhyme to 1
    perfect: bool = False  # the same sounds from a stressed vowel to the end
    spare: tuple[int, int] = (0, 0)  # syllables of each line after the rhyme, such as the "me" of "know me, show me"


NO_RHYME = Rhyme(0, 0.0)


class Evidence(NamedTuple):
    """What speaks for or against one way to line up two English endings, on the vowel called their anchor."""

    prior: float
    vowel: float  # likeness of the anchors
    consonants: float  # likeness of what follows them
    one_unstressed: float  # "free" with "memory"
    long_vowel: float  # the same diphthong or long vowel, which carries a rhyme alone: "time" with "light"
    open_with_closed: float  # "day" with "date"
    small_word: float  # anchors that are words like "it" and "the"
    tail_match: float  # syllables after the anchors agree too
    tail_consonants: float
    tail_clash: float  # they do not
    stress_clash: float  # and one of them is stressed
    overhang: float  # one ending has a syllable more
    lead_in: float  # stressed syllables before the anchors agree: a multi


# Logistic weights, fitted by benchmarks/rhyme_pairs.py --fit.
WEIGHTS = Evidence(
    prior=-2.16,
    vowel=1.56,
    consonants=3.79,
    one_unstressed=-2.1,
    long_vowel=0.69,
    open_with_closed=0.62,
    small_word=-0.67,
    tail_match=-0.71,
    tail_consonants=1.72,
    tail_clash=-1.67,
    stress_clash=-1.08,
    overhang=-2.47,
    lead_in=1.28,
)

_LONG_VOWELS = frozenset(("AY", "AW", "OY", "EY", "OW", "UW", "ER", "OR", "AR"))
_ANCHOR_REACH = 3  # syllables from the end
_LONGEST_ECHO = 4  # syllables
_ECHO_COST = 0.7  # in log odds: a rhyme before a repeated ending must be a clear one
_SAME_VOWEL, _CLOSE_VOWEL = 0.9, 0.7  # likeness that adds to a rhyme's depth, before and after its anchor


def end_rhyme(line_a: str, line_b: str, language: Language) -> Rhyme:
    """How two lines, as typed, rhyme at their ends, in whichever readings rhyme best."""
    return best_rhyme(line_endings(line_a, language), line_endings(line_b, language))


def best_rhyme(endings_a: Sequence[Ending], endings_b: Sequence[Ending]) -> Rhyme:
    best = NO_RHYME
    for a, b in product(endings_a, endings_b):
        rhyme = rhyme_between(a.beats, b.beats)
        if (rhyme.strength, rhyme.depth) > (best.strength, best.depth):
            best = rhyme._replace(spare=(rhyme.spare[0] + a.aside, rhyme.spare[1] + b.aside))
    return best


def rhyme_between(a: Beats, b: Beats) -> Rhyme:
    """How two rows of beats rhyme at their ends."""
    a, b, echo = without_echo(a, b)
    if not a or not b:
        return NO_RHYME
    if not (a[-1].sound and b[-1].sound):
        return _class_rhyme(a, b, echo)
    best = NO_RHYME
    for reach_a, reach_b, evidence in alignments(a, b):
        odds = sum(map(mul, WEIGHTS, evidence)) - _ECHO_COST * (echo > 0)
        if odds > 0 and (strength := 1 / (1 + exp(-odds))) > best.strength:
            best = _anchored_rhyme(a, b, reach_a, reach_b, strength, echo)
    return best


def without_echo(a: Beats, b: Beats) -> tuple[Beats, Beats, int]:
    """Two endings less the words that both end on, and how many syllables those were."""
    echo = 0
    while echo < min(len(a), len(b)) and a[-1 - echo].unit == b[-1 - echo].unit:
        echo += 1
    return ((), (), echo) if echo > _LONGEST_ECHO else (a[: len(a) - echo], b[: len(b) - echo], echo)


def alignments(a: Beats, b: Beats) -> Iterator[tuple[int, int, Evidence]]:
    """Each pair of like vowels that could anchor an English rhyme, counted from the ends, with its evidence."""
    if not a or not b or _related(a[-1], b[-1]):
        return
    for reach_a in range(1, min(len(a), _ANCHOR_REACH) + 1):
        for reach_b in range(max(1, reach_a - 1), min(len(b), _ANCHOR_REACH, reach_a + 1) + 1):
            x, y = a[-reach_a], b[-reach_b]
            likeness = vowel_similarity(x.sound, y.sound) if x.sound else 0
            if likeness and not _related(x, y) and _can_anchor(a, reach_a, b, reach_b):
                yield reach_a, reach_b, _weigh(a, reach_a, b, reach_b, likeness)


def _can_anchor(a: Beats, reach_a: int, b: Beats, reach_b: int) -> bool:
    x, y = a[-reach_a], b[-reach_b]
    if reach_a != reach_b and _is_strong((a if reach_a > reach_b else b)[-1]):
        return False  # only a weak syllable may hang over
    if x.syllable.stressed and y.syllable.stressed:
        return True
    return reach_a == reach_b == 1 and (x.syllable.stressed or y.syllable.stressed)


def _weigh(a: Beats, reach_a: int, b: Beats, reach_b: int, likeness: float) -> Evidence:
    x, y = a[-reach_a], b[-reach_b]
    tail = [(a[step - reach_a], b[step - reach_b]) for step in range(1, min(reach_a, reach_b))]
    clashes = [(p, q) for p, q in tail if not vowel_similarity(p.sound, q.sound)]
    consonants = coda_similarity(x.after, y.after)
    lead_in = range(1, min(2, _agreeing(a[:-reach_a], b[:-reach_b])) + 1)
    return Evidence(
        prior=1,
        vowel=likeness,
        consonants=consonants,
        one_unstressed=x.syllable.stressed != y.syllable.stressed,
        long_vowel=(likeness == 1 and x.sound in _LONG_VOWELS) * (1 - consonants),
        open_with_closed=bool(x.after) != bool(y.after),
        small_word=(x.unit in SMALL_WORDS) + (y.unit in SMALL_WORDS),
        tail_match=bool(tail) and not clashes,
        tail_consonants=coda_similarity(tail[-1][0].after, tail[-1][1].after) if tail else 0,
        tail_clash=len(clashes),
        stress_clash=sum(_is_strong(p) + _is_strong(q) for p, q in clashes),
        overhang=reach_a != reach_b,
        lead_in=sum(a[-reach_a - step].syllable.stressed and b[-reach_b - step].syllable.stressed for step in lead_in),
    )


def _anchored_rhyme(a: Beats, b: Beats, reach_a: int, reach_b: int, strength: float, echo: int) -> Rhyme:
    tail = [(a[step - reach_a], b[step - reach_b]) for step in range(min(reach_a, reach_b))]
    heard = 1
    while heard < len(tail) and _agree(*tail[heard], _CLOSE_VOWEL):
        heard += 1
    perfect = (
        reach_a == reach_b
        and tail[0][0].syllable.stressed == tail[0][1].syllable.stressed
        and all(p.sound == q.sound and p.after == q.after for p, q in tail)
    )
    depth = heard + _agreeing(a[:-reach_a], b[:-reach_b])
    return Rhyme(depth, strength, perfect, (echo + reach_a - heard, echo + reach_b - heard))


def _class_rhyme(a: Beats, b: Beats, echo: int) -> Rhyme:
    """Mandarin's rule: syllables rhyme when they share a class, and a closing particle may hang over."""
    best = NO_RHYME
    for spare_a, spare_b in _overhangs(a, b):
        x, y = a[: len(a) - spare_a], b[: len(b) - spare_b]
        depth = _agreeing(x, y)
        if depth and any(beat.syllable.stressed for beat in x[-depth:] + y[-depth:]):
            last_x, last_y = x[-1].syllable, y[-1].syllable
            perfect = last_x.final == last_y.final and last_x.stressed == last_y.stressed
            stressed = all(any(beat.syllable.stressed for beat in row[-depth:]) for row in (x, y))
            strength = (0.9 if perfect else 0.8) + 0.05 * min(depth - 1, 2)
            strength -= 0.15 * (not stressed) + 0.1 * (spare_a != spare_b)
        elif {x[-1].syllable.vowel, y[-1].syllable.vowel} == {"庚", "东"}:  # one class in 十四韵, a slant rhyme in rap
            depth, strength, perfect = 1, 0.55, False
        else:
            continue
        if strength > best.strength:
            best = Rhyme(depth, strength, perfect, (echo + spare_a, echo + spare_b))
    return best


def _overhangs(a: Beats, b: Beats) -> list[tuple[int, int]]:
    def overhangs(beats: Beats) -> range:
        return range(2 if len(beats) > 1 and not beats[-1].syllable.stressed else 1)

    return [(spare_a, spare_b) for spare_a in overhangs(a) for spare_b in overhangs(b)]


def _agreeing(a: Beats, b: Beats) -> int:
    """How many vowels agree, counting back from the ends. A repeated word stops the count."""
    count = 0
    while count < min(len(a), len(b)) and _agree(a[-1 - count], b[-1 - count]):
        count += 1
    return count


def _agree(x: Beat, y: Beat, likeness: float = _SAME_VOWEL) -> bool:
    if x.sound and y.sound:
        return vowel_similarity(x.sound, y.sound) >= likeness and not _related(x, y)
    return x.syllable.vowel == y.syllable.vowel != "?" and not _related(x, y)


def _related(x: Beat, y: Beat) -> bool:
    return not x.stems.isdisjoint(y.stems)


def _is_strong(beat: Beat) -> bool:
    return beat.syllable.stressed and beat.unit not in SMALL_WORDS

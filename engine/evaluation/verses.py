"""Figures for a set of verses, whoever wrote them. A unit is an English word or a Chinese character."""

import math
import re
from collections import Counter
from itertools import pairwise
from statistics import fmean

import numpy as np
from sacrebleu.metrics.bleu import BLEU

from engine.judge import score_verse
from models.flow import cadence_of
from models.language import HAN
from models.pack import Pack
from models.rhyme import end_rhyme

Verse = list[str]
EARSHOT = 2  # lines
_UNIT = re.compile(rf"[{HAN}]|(?:[^\W{HAN}]|')+")


def verse_figures(verses: list[Verse], pack: Pack) -> dict[str, float]:
    language, lines = pack.language, [line for verse in verses for line in verse]
    pairs = [pair for line in lines for pair in pairwise(_units(line))]
    depths = [depth for verse in verses for depth in _rhyme_depths(verse, pack)]
    words = [[language.tokenise(line) for line in verse] for verse in verses]
    lengths = [[cadence_of(line, language).syllables for line in verse] for verse in words]
    return {
        "uniqueness": len({tuple(_units(line)) for line in lines}) / len(lines),
        "diversity": len(set(pairs)) / max(1, len(pairs)),
        "copied": fmean(map(pack.fingerprints.repeats, lines)),
        "rhymed": fmean(depth >= 1 for depth in depths),
        "multis": fmean(depth >= 2 for depth in depths),
        "repeated_ends": 1 - sum(len({tuple(line[-1:]) for line in verse}) for verse in words) / len(lines),
        "syllable_gap": fmean(abs(first - second) for verse in lengths for first, second in pairwise(verse)),
        "score": fmean(score_verse(verse).score for verse in verses),
    }


def likeness(verses: list[Verse], references: list[str]) -> dict[str, float]:
    """BLEU-4 of each line with every held-out line as its references, and the overlap of the units' frequencies."""
    lines = [line for verse in verses for line in verse]
    bleu = BLEU(tokenize="none", references=[[" ".join(_units(line))] for line in references])
    scores = [bleu.corpus_score([" ".join(_units(line))], None) for line in lines]
    counts, totals = (np.sum([getattr(score, part) for score in scores], 0).tolist() for part in ("counts", "totals"))
    lengths = sum(score.sys_len for score in scores), sum(score.ref_len for score in scores)
    ours, theirs = (Counter(unit for line in text for unit in _units(line)) for text in (lines, references))
    shared = sum(math.sqrt(count * theirs[unit]) for unit, count in ours.items())
    return {
        "bleu": BLEU.compute_bleu(counts, totals, *lengths, smooth_method="exp").score,
        "similarity": shared / math.sqrt(ours.total() * theirs.total()),
    }


def _units(line: str) -> list[str]:
    return _UNIT.findall(line.lower())


def _rhyme_depths(verse: Verse, pack: Pack) -> list[int]:
    """For each line, the syllables of its deepest rhyme within earshot."""
    depths = [0] * len(verse)
    for later, line in enumerate(verse):
        for earlier in range(max(0, later - EARSHOT), later):
            depth = end_rhyme(verse[earlier], line, pack.language).depth
            depths[earlier], depths[later] = max(depths[earlier], depth), max(depths[later], depth)
    return depths

"""Every rhyme in a verse: which line ends pair up, and what rhymes inside the lines."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from models.language import PAUSE, Language
from models.rhyme import Rhyme, best_rhyme, rhyme_between
from models.rhyme_beats import SMALL_WORDS, Beats, Ending, beats_of, endings_of

# Each window keeps the work in step with the verse's length.
_LINES_BACK = 8
_BEATS_BACK = 20
_NEAR_LINES = 3  # an ear holds a faint rhyme this long
_FADING = 0.08  # strength that a rhyme needs for each line further off
_TRUE = 0.92  # lines with a rhyme this strong each are not tied together by a weaker one
_CLEAR_INSIDE = 0.85  # inside a line, fainter rhymes are mostly chance
_LONGEST_INSIDE = 5  # beats


@dataclass(frozen=True, eq=False)
class Bar:
    words: Sequence[str]
    beats: Beats
    endings: tuple[Ending, ...]


class Span(NamedTuple):
    """Beats `start` up to `end` of a line."""

    line: int
    start: int
    end: int


class Link(NamedTuple):
    earlier: Span
    later: Span
    rhyme: Rhyme


def hear_bar(words: Sequence[str], language: Language) -> Bar:
    return _heard(tuple(words), language)


# The judge hears a verse twice, as typed and without its padding. These two caches hold one verse's work.
@lru_cache(maxsize=128)
def _heard(words: tuple[str, ...], language: Language) -> Bar:
    likeliest = [readings[0] for readings in language.read(words)]
    return Bar(words, beats_of(words, likeliest), endings_of(words, language))


@lru_cache(maxsize=1024)
def _rhyme_of_ends(earlier: Bar, later: Bar) -> Rhyme:
    return best_rhyme(earlier.endings, later.endings)


def end_links(bars: Sequence[Bar]) -> list[Link]:
    """For each line that rhymes with an earlier one, a link to the best such line."""
    links = []
    for index, bar in enumerate(bars):
        heard = []
        for distance in range(1, min(index, _LINES_BACK) + 1):
            rhyme = _rhyme_of_ends(bars[index - distance], bar)
            if rhyme.depth and rhyme.strength >= 0.5 + _FADING * max(0, distance - _NEAR_LINES):
                heard.append((rhyme.strength - _FADING / 2 * distance, index - distance, rhyme))
        if heard:
            _, partner, rhyme = max(heard)
            links.append(_link(bars, partner, len(bars[partner].beats), index, len(bar.beats), rhyme))
    # In "rain, late, train, gate" the slant link would make AAAA of ABAB.
    matched = {span.line for link in links if link.rhyme.strength >= _TRUE for span in link[:2]}
    return [
        link for link in links if link.rhyme.strength >= _TRUE or not {link.earlier.line, link.later.line} <= matched
    ]


def scheme_groups(bars: Sequence[Bar], links: Sequence[Link]) -> list[int | None]:
    """A number for each line, shared by lines that rhyme and counted from 0. A line with no word has none."""
    partners = {link.later.line: link.earlier.line for link in links}
    groups: list[int | None] = []
    opened = 0
    for index, bar in enumerate(bars):
        if index in partners:
            groups.append(groups[partners[index]])
        else:
            groups.append(opened if bar.beats else None)
            opened += bool(bar.beats)
    return groups


def inner_links(bars: Sequence[Bar], ends: Sequence[Link]) -> list[Link]:
    """Clear rhymes between nearby words, of which at least one is no part of an end rhyme."""
    taken = {(span.line, beat) for link in ends for span in link[:2] for beat in range(span.start, span.end)}
    links = []
    recent: list[_Stop] = []
    for stop in _stops(bars):
        recent = [earlier for earlier in recent if stop.position - earlier.position <= _BEATS_BACK]
        heard = []
        for earlier in recent:
            both_taken = {(earlier.line, earlier.end - 1), (stop.line, stop.end - 1)} <= taken
            if earlier.vowel == stop.vowel and not both_taken and (rhyme := _inner_rhyme(earlier, stop)):
                heard.append(
                    (rhyme.depth, rhyme.strength, _link(bars, earlier.line, earlier.end, stop.line, stop.end, rhyme))
                )
        if heard:
            links.append(max(heard)[2])
        recent.append(stop)
    return links


class _Stop(NamedTuple):
    """The end of a word that could carry a rhyme."""

    line: int
    end: int
    position: int  # in beats from the start of the verse
    beats: Beats
    vowel: str  # only stops that share this are compared
    before_pause: bool


def _stops(bars: Sequence[Bar]) -> Iterator[_Stop]:
    position = 0
    for line, bar in enumerate(bars):
        for end, beat in enumerate(bar.beats, 1):
            # The rhyme stops with the word, before the next one's first consonants.
            beats = (*bar.beats[max(0, end - _LONGEST_INSIDE) : end - 1], beat._replace(after=beat.syllable.coda))
            stressed = [own.syllable.vowel for own in beats if own.word == beat.word and own.syllable.stressed]
            if beat.ends_word and stressed and beat.unit not in SMALL_WORDS:
                before_pause = beat.word + 1 == len(bar.words) or bar.words[beat.word + 1] == PAUSE
                yield _Stop(line, end, position + end, beats, stressed[-1], before_pause)
        position += len(bar.beats)


def _inner_rhyme(earlier: _Stop, later: _Stop) -> Rhyme | None:
    apart = later.position - earlier.position
    rhyme = rhyme_between(earlier.beats, later.beats[-apart:])  # a rhyme may not overlap itself
    if rhyme.spare != (0, 0):
        return None
    if later.beats[-1].sound and earlier.beats[-1].sound:
        return rhyme if rhyme.strength >= _CLEAR_INSIDE else None
    # With fifteen classes, single characters agree all the time: they count only where the voice rests.
    return rhyme if rhyme.depth >= (1 if earlier.before_pause and later.before_pause else 2) else None


def _link(bars: Sequence[Bar], line_a: int, end_a: int, line_b: int, end_b: int, rhyme: Rhyme) -> Link:
    """An English rhyme is heard from its first stress: "the phone" with "alone" is one syllable, not two."""
    a, b = bars[line_a].beats[: max(1, end_a - rhyme.spare[0])], bars[line_b].beats[: max(1, end_b - rhyme.spare[1])]
    depth = min(rhyme.depth, len(a), len(b))
    while depth > 1 and not all(beat.syllable.stressed or not beat.sound for beat in (a[-depth], b[-depth])):
        depth -= 1
    return Link(Span(line_a, len(a) - depth, len(a)), Span(line_b, len(b) - depth, len(b)), rhyme._replace(depth=depth))

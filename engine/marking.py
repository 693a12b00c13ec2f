"""A verse with its rhyme families marked on the text as typed, syllable by syllable. Needs no trained model."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import groupby, pairwise
from string import ascii_lowercase, ascii_uppercase

from engine.scorecard import NO_LETTER, Mark, MarkedLine, MarkedVerse, checked_verse, no_words
from models.english_spelling import syllable_edges
from models.language import Word, detect_language, get_language, is_han
from models.rhyme_scheme import Bar, Link, end_links, hear_bar, inner_links, scheme_groups

_LETTERS = ascii_uppercase + ascii_lowercase + "αβγδεζηθλμξπ"  # one for each of 64 lines

Families = dict[tuple[int, int], int]  # by line and beat


def mark_verse(verse: str | Iterable[str]) -> MarkedVerse:
    lines = checked_verse(verse)
    language = get_language(detect_language("".join(lines)))
    located = [language.locate(line) for line in lines]
    bars = [hear_bar([word.text for word in words], language) for words in located]
    if not any(bar.beats for bar in bars):
        raise no_words()
    ends = end_links(bars)
    groups = scheme_groups(bars, ends)
    letters = [NO_LETTER if group is None else _LETTERS[group] for group in groups]

    rhyming = sorted({letters[link.later.line] for link in ends}, key=_LETTERS.index)
    families: Families = {}
    for link in ends:
        _paint(families, link, rhyming.index(letters[link.later.line]))
    _paint_inner_rhymes(families, inner_links(bars, ends), first_free=len(rhyming))

    marked = [
        MarkedLine(text=line, letter=letter, syllables=len(bar.beats), marks=_marks(line, words, bar, index, families))
        for index, (line, letter, words, bar) in enumerate(zip(lines, letters, located, bars, strict=True))
    ]
    last_beats = {letters[link.later.line]: bars[link.later.line].beats[link.later.end - 1] for link in ends}
    return MarkedVerse(
        language=language.code,
        scheme="".join(letters),
        syllables=[line.syllables for line in marked],
        lines=marked,
        rhyming_letters="".join(rhyming),
        longest_rhyme=max((link.rhyme.depth for link in ends), default=0),
        rhyme_classes={letter: beat.syllable.vowel for letter, beat in last_beats.items() if not beat.sound},
    )


def _paint_inner_rhymes(families: Families, links: Sequence[Link], first_free: int) -> None:
    """An inner rhyme joins the family of a word that it rhymes with, or starts one."""
    touching = defaultdict(list)
    for link in links:
        for span in link[:2]:
            touching[span.line, span.end - 1].append(link)
    # Beats that have a family spread it first, then each that is still bare starts one.
    for first in sorted(touching, key=lambda beat: beat not in families):
        family = families.get(first, first_free)
        first_free += first not in families
        reached = [first]
        for beat in reached:
            for link in touching.pop(beat, []):
                _paint(families, link, family)
                ends = [(span.line, span.end - 1) for span in link[:2]]
                reached += [end for end in ends if families[end] == family]


def _paint(families: Families, link: Link, family: int) -> None:
    for span in link[:2]:
        for beat in range(span.start, span.end):
            families.setdefault((span.line, beat), family)


def _marks(line: str, words: Sequence[Word], bar: Bar, index: int, families: Families) -> list[Mark]:
    marks = []
    for (start, end), placed in groupby(enumerate(bar.beats), key=lambda beat: words[beat[1].word][1:]):
        colours = [families.get((index, beat)) for beat, _ in placed]
        if all(family is None for family in colours):
            continue
        typed = line[start:end]
        if any(character.isdigit() for character in typed):  # the digits of 1998 are not its syllables
            edges, colours = [0, len(typed)], [next(family for family in reversed(colours) if family is not None)]
        elif is_han(typed):
            edges = [len(typed) * beat // len(colours) for beat in range(len(colours) + 1)]
        else:
            edges = syllable_edges(typed, len(colours))
        marks += [
            Mark(start=start + left, end=start + right, family=family)
            for (left, right), family in zip(pairwise(edges), colours, strict=True)
            if family is not None and left < right
        ]
    return marks

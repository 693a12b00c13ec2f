"""The parts of a score that the ear gives. Each function returns a value from 0 to 1 for every line."""

from collections.abc import Callable, Sequence

from models.rhyme_scheme import Bar, Link

_BY_DISTANCE = {1: 1.0, 2: 1.0, 3: 0.8, 4: 0.5}  # credit by lines apart: the further, the likelier it is chance
_FAR = 0.2
_REUSED = 0.4  # credit for a rhyme on a word that has ended a line already
_SAYABLE = range(7, 21)  # syllables that fit a bar


def end_rhymes(bars: Sequence[Bar], ends: Sequence[Link]) -> list[float]:
    return _best_of_links(bars, ends, lambda link: min(1.0, 1.6 * link.rhyme.strength - 0.35))


def multis(bars: Sequence[Bar], ends: Sequence[Link]) -> list[float]:
    """Two syllables earn most of the credit, and three all of it."""
    return _best_of_links(bars, ends, lambda link: (0, 0, 0.7, 1)[min(link.rhyme.depth, 3)])


def internal_rhymes(bars: Sequence[Bar], inner: Sequence[Link]) -> list[float]:
    """Three syllables in ten that rhyme inside the line earn full credit: stuffing in more adds nothing."""
    rhyming = {(span.line, beat) for link in inner for span in link[:2] for beat in range(span.start, span.end)}
    return [
        min(1.0, sum((line, beat) in rhyming for beat in range(len(bar.beats))) / (0.3 * max(len(bar.beats), 10)))
        for line, bar in enumerate(bars)
    ]


def flow(bars: Sequence[Bar]) -> list[float]:
    """How near each line is in length to the one before it, and to what fits a bar."""
    lengths = [max(1, len(bar.beats)) for bar in bars]
    before = lengths[1:2] + lengths[:-1] if len(lengths) > 1 else lengths
    return [
        max(0.0, 1 - 2 * max(0, abs(length - other) - 1) / max(length, other))
        * min(1.0, length / _SAYABLE[0], _SAYABLE[-1] / length)
        for length, other in zip(lengths, before, strict=True)
    ]


def _best_of_links(bars: Sequence[Bar], links: Sequence[Link], worth: Callable[[Link], float]) -> list[float]:
    values = [0.0] * len(bars)
    used: set[str] = set()
    for link in links:
        earlier, later = (bars[span.line].words[bars[span.line].beats[span.end - 1].word] for span in link[:2])
        value = worth(link) * (_REUSED if later in used else 1)
        value *= _BY_DISTANCE.get(link.later.line - link.earlier.line, _FAR)
        used |= {earlier, later}
        for span in link[:2]:
            values[span.line] = max(values[span.line], value)
    return values

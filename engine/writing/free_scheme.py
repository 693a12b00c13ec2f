"""The free scheme: the flow model plans which lines rhyme, and how long each is."""

from collections import Counter

import numpy as np

from engine.writing.scheme import Place, places_of
from models.flow import Cadence, Flow

LENGTHS = np.arange(9, 13)  # syllables; the writers lose their grammar in longer lines, and say little in shorter
EARSHOT = 2  # lines within which a rhyme is answered
LARGEST_FAMILY = 4  # lines on one rhyme
STEADINESS = 3.0  # sharpens the forecast of length, which left to itself jumps about as written lyrics do
# In nats. Without the last two, forcing the answers would make most verses alternate or drone.
UNANSWERED_COST, OVERGROWN_COST, CROSSING_COST, RUN_COST = 100.0, 50.0, 1.0, 0.8


def free_places(flow: Flow, opening: list[Cadence], bars: int, chance: np.random.Generator) -> list[Place]:
    """Drawn from the flow model, but for one thing: rappers leave half their lines unrhymed, and this leaves none."""
    lines = list(opening)
    while len(lines) < bars:
        forecast, rhymes = flow.forecast(lines), [line.rhyme for line in lines]
        # The opening may end on a sound too rare for the model to have a name for.
        sounds = list(dict.fromkeys(flow.rhymes[1:] + rhymes[-EARSHOT:]))
        fits = [forecast.rhymes[flow.number(sound)] - _cost([*rhymes, sound], bars) for sound in sounds]
        sound = sounds[np.argmax(fits + chance.gumbel(size=len(sounds)))]
        length = LENGTHS[np.argmax(STEADINESS * forecast.syllables[LENGTHS] + chance.gumbel(size=len(LENGTHS)))]
        lines.append(Cadence(int(length), sound))
    places = places_of(_families([line.rhyme for line in lines]))
    return [place._replace(syllables=line.syllables) for place, line in zip(places, lines, strict=True)]


def _families(rhymes: list[str]) -> list[int]:
    """For each line, the first of those it rhymes with. A sound that returns out of earshot is a new rhyme."""
    families: list[int] = []
    for bar, rhyme in enumerate(rhymes):
        heard = (families[earlier] for earlier in range(max(0, bar - EARSHOT), bar) if rhymes[earlier] == rhyme)
        families.append(next(heard, bar))
    return families


def _cost(rhymes: list[str], bars: int) -> float:
    families = _families(rhymes)
    sizes = Counter(families)
    lone, size = [first for first, size in sizes.items() if size == 1], sizes[families[-1]]
    waiting = sum(first >= len(rhymes) - EARSHOT for first in lone)
    cost = UNANSWERED_COST * (len(lone) - min(waiting, bars - len(rhymes))) + CROSSING_COST * (waiting > 1)
    return cost + OVERGROWN_COST * (size > LARGEST_FAMILY) + RUN_COST * (size > 2)

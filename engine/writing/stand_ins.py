"""The networks place a word well only if they know it well. Any other borrows the place of a familiar one like it."""

import numpy as np

from models.language import is_han
from models.pack import Pack
from models.tokens import PAUSE, THING

NEIGHBOURS = 60
LEAST_LIKENESS = 0.3
FAMILIARITY = 0.035  # of likeness, for each nat of the house's uses
SAME_FORM = 0.2
_SUFFIXES = ("ing", "ed", "ly", "ss", "ous", "s", "er", "or", "ist", "ful", "ish")
_ALIKE = {"ss": "", "or": "er", "ist": "er", "ful": "ous", "ish": "ous"}


def stand_in(word: str, pack: Pack) -> int:
    """The token that the models read for a word: its own if it is a clean one, and THING if none is like it."""
    vocabulary, themes = pack.vocabulary, pack.themes
    if PAUSE <= vocabulary.ids.get(word, THING) < vocabulary.clean:
        return vocabulary.ids[word]
    likeness = themes.nearness(themes.vector([word]), vocabulary.clean) * (themes.weights[: vocabulary.clean] > 0)
    near = [token for token in np.argsort(-likeness)[:NEIGHBOURS].tolist() if likeness[token] >= LEAST_LIKENESS]

    def fitness(token: int) -> float:
        familiarity = FAMILIARITY * np.log1p(vocabulary.house_counts[token])
        return float(likeness[token] + familiarity + SAME_FORM * (_form(vocabulary.words[token]) == _form(word)))

    return max(near, key=fitness, default=THING)


def _form(word: str) -> str:
    """A rough part of speech. A lone character is often only part of a word."""
    if is_han(word):
        return "word" if len(word) > 1 else "character"
    suffix = next((suffix for suffix in _SUFFIXES if word.endswith(suffix)), "")
    return _ALIKE.get(suffix, suffix)

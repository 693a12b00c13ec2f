"""How likely a pack finds some lyrics, in a form that can be compared between vocabularies."""

import math

from models.pack import Pack
from models.tokens import PASSAGE_LINES, THING, Passage
from models.training.songs import Song


def passages_of(songs: list[Song]) -> list[Passage]:
    return [
        [line.words for line in song.lines[start : start + PASSAGE_LINES]]
        for song in songs
        for start in range(0, len(song.lines), PASSAGE_LINES)
    ]


def perplexity(pack: Pack, base: Pack, passages: list[Passage]) -> float:
    """A word, over those that `base` can spell. Any other costs it one cheap token, and so is read but not scored."""
    nats = [
        surprise
        for passage, surprises in zip(passages, pack.surprise(passages), strict=True)
        for line, row in zip(passage, surprises, strict=True)
        for word, surprise in zip(line, row, strict=True)
        if all(token != THING for token, _ in base.vocabulary.encode([word]))
    ]
    return math.exp(sum(nats) / max(1, len(nats)))

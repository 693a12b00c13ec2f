"""A style's vocabulary: the base pack's, with the corpus's own words added and its favourites let into clean verses."""

from collections import Counter, defaultdict
from typing import NamedTuple, Self

import numpy as np

from models.arrays import Floats, Ints
from models.pack import Pack
from models.screen import Rating, rate, unfit_for_clean_verse
from models.themes import Themes, unit
from models.training.songs import Line, Song, usual_spellings
from models.vocabulary import Vocabulary, is_native, pieces, sounds_of

MOST_NEW, MOST_ADMITTED = 1000, 600  # each word that a verse may use slows the search
LARGE = 12_000  # lines; a word needs two uses, and three in a corpus this large
NEW = -1
NEIGHBOURS, UNFIT_NEIGHBOURS = 8, 2
BAD_COMPANY = 0.1  # how much more often than the corpus's average a word's lines may be unclean
CONTEXT_LINES = 20


class Words(NamedTuple):
    vocabulary: Vocabulary
    themes: Themes
    origin: Ints  # each token's number in the base pack, or NEW

    @classmethod
    def of(cls, vocabulary: Vocabulary, themes: Themes, base: Pack) -> Self:
        return cls(vocabulary, themes, np.array([base.vocabulary.ids.get(word, NEW) for word in vocabulary.words]))


def style_words(base: Pack, songs: list[Song]) -> Words:
    """The base's clean tokens keep their numbers, by which its habit costs are hashed."""
    old, language = base.vocabulary, base.language
    lines = [line for song in songs for line in song.lines]
    uses: defaultdict[str, list[Line]] = defaultdict(list)
    for line in lines:
        for word in dict.fromkeys(line.words):
            uses[word].append(line)
    counts = Counter({word: len(found) for word, found in uses.items()})
    outside = [
        word
        for word, count in counts.most_common()
        if count >= 2 + (len(lines) >= LARGE) and old.ids.get(word, old.clean) >= old.clean
        if is_native(word, language) and language.pronounce(word)[0] and rate(word) < Rating.FORBIDDEN
    ]
    new = [word for word in outside if word not in old.ids][:MOST_NEW]
    meanings = {word: _meaning(word, uses[word], base.themes) for word in new if word not in base.themes.ids}

    usual_company = _unclean_share(lines)
    admitted: list[str] = []
    for word in outside:
        if len(admitted) < MOST_ADMITTED and (word in old.ids or word in new):
            keeps_good_company = _unclean_share(uses[word]) <= usual_company + BAD_COMPANY
            if keeps_good_company and _seems_clean(word, base.themes):
                admitted.append(word)

    words = list(dict.fromkeys([*old.words[: old.clean], *admitted, *old.words, *new]))
    spellings = usual_spellings(songs)
    rows = [
        (spellings.get(word, word), counts[word], 0, sounds_of(word, language))
        if (token := old.ids.get(word)) is None
        else (old.spellings[token], old.counts[token] + counts[word], old.house_counts[token], old.sounds[token])
        for word in words
    ]
    spelled, counted, house_counted, sounds = map(list, zip(*rows, strict=True))
    vocabulary = Vocabulary(words, spelled, counted, house_counted, sounds, old.clean + len(admitted))
    return Words.of(vocabulary, _reordered(base.themes, words, meanings), base)


def _unclean_share(lines: list[Line]) -> float:
    return sum(line.rating > Rating.CLEAN for line in lines) / len(lines)


def _seems_clean(word: str, themes: Themes) -> bool:
    """No word list knows all slang, so a word is also judged by those that mean nearly the same."""
    if unfit_for_clean_verse(word):
        return False
    if word not in themes.ids:
        return True
    nearness = themes.nearness(themes.meanings[themes.ids[word]], len(themes.words))
    nearest = np.argpartition(-nearness, NEIGHBOURS)[: NEIGHBOURS + 1]
    return sum(unfit_for_clean_verse(themes.words[row]) for row in nearest) < UNFIT_NEIGHBOURS


def _meaning(word: str, lines: list[Line], themes: Themes) -> Floats:
    """From its parts if it has any, and from the words around it."""
    around = themes.vector([other for line in lines[:CONTEXT_LINES] for other in line.words if other != word])
    return unit(2 * themes.vector(pieces(word, themes.ids)) + around)


def _reordered(themes: Themes, vocabulary: list[str], meanings: dict[str, Floats]) -> Themes:
    """A lexicon begins with its vocabulary."""
    words = list(dict.fromkeys(vocabulary + themes.words))
    vectors = np.stack([meanings[word] if word in meanings else themes.meanings[themes.ids[word]] for word in words])
    weights = np.array([1 if word in meanings else themes.weights[themes.ids[word]] for word in words], np.float32)
    return Themes(words, vectors, weights, themes.glossary, sorted(themes.names))

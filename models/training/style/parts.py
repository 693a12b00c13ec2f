"""Every part of a style but its networks."""

import shutil
from pathlib import Path

import numpy as np

from models.habits import Habits
from models.markov import Markov
from models.pack import Pack
from models.tokens import MARKERS
from models.training.songs import Song
from models.training.style.chain import fondness, mixed_chain
from models.training.style.lyrics import Corpus
from models.training.style.words import Words

# What the search is paid for a word: times its fondness, and at most. More gives stuffing.
FAVOUR, MOST_FAVOUR = 1.7, 3.5


def write_parts(base: Pack, words: Words, corpus: Corpus, songs: list[Song], pack: Path) -> None:
    vocabulary = words.vocabulary
    vocabulary.save(pack / "vocabulary.json")
    words.themes.save(pack)
    shutil.copyfile(base.folder / "endings.json", pack / "endings.json")

    learned = (song for song in songs if not song.held_out)
    tokens = ([vocabulary.tokens(line.words) for line in song.lines] for song in learned)
    own = Markov.train(tokens, len(vocabulary.words))
    mixed_chain(own, base.markov, words.origin).save(pack / "markov.npz")

    # A search for the likeliest line hardly ever reaches a rare word, however much likelier it has become.
    habits = Habits(base.habits.costs.copy())
    telling = words.themes.weights[: len(vocabulary.words)]  # paid for, a small word is said over and over
    favours = telling * (FAVOUR * fondness(own, base.markov, words.origin)).clip(0, MOST_FAVOUR)
    habits.favour(np.arange(len(MARKERS), len(favours)), favours[len(MARKERS) :])
    habits.save(pack / "habits.npz")

    # As typed, dropped lines too; as cleaned; and as a verse would spell it, with its numbers in words.
    lines = {line for song in corpus.songs for line in song.text.splitlines()}
    lines.update(text for song in songs for line in song.lines for text in (line.text, base.language.join(line.words)))
    base.fingerprints.including(lines).save(pack / "fingerprints.safetensors")

"""Held-out songs as passages that every system can read, so that all are measured on the same words."""

from collections.abc import Iterable
from pathlib import Path

from models.corpus import CorpusError, read_songs
from models.corpus_cleaning import clean_song
from models.language import PAUSE, Language, count_syllables, detect_language
from models.screen import Rating, rate
from models.tokens import MOST_SYLLABLES, PASSAGE_LINES, Passage

MOST_PASSAGES = 300


def read_passages(paths: Iterable[Path], language: Language) -> list[Passage]:
    """Eight lines from each song, then eight more, and so on: clean, and wholly in the language."""
    paths = list(paths)
    songs = [song.text for path in paths for song in read_songs(path)]
    songs = songs[:: max(1, len(songs) // MOST_PASSAGES)]
    kept = [_lines(song, language) for song in songs]
    passages = [
        lines[start : start + PASSAGE_LINES]
        for start in range(0, max(map(len, kept)), PASSAGE_LINES)
        for lines in kept
        if len(lines) > start + 1
    ]
    if not passages:
        raise CorpusError(f"{', '.join(map(str, paths))}: no song has two clean lines in the language {language.code}")
    return passages[:MOST_PASSAGES]


def _lines(song: str, language: Language) -> Passage:
    texts = (text for verse in clean_song(song, language.code) for text in verse if rate(text) == Rating.CLEAN)
    return [
        words
        for words in map(language.tokenise, texts)
        if all(detect_language(word) == language.code for word in words if word != PAUSE)
        and 3 <= count_syllables(words, language) <= MOST_SYLLABLES
    ]

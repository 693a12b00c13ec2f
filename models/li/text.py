"""Songs as Li reads them: jieba's words, without punctuation, in one stream with a mark after each song."""

from collections import Counter
from collections.abc import Iterable
from itertools import islice
from pathlib import Path

from models.corpus import CorpusError, read_songs
from models.corpus_drops import Dropped
from models.corpus_mandarin import clean_lines
from models.language import PAUSE, get_language
from models.tokens import LINE_END, MARKERS, THING, VERSE_END

Song = list[list[str]]
MARKS = MARKERS[: THING + 1]


def read_words(path: Path, source: str | None, most: int | None = None) -> list[Song]:
    """A repeated chorus stays in, as it did in the paper."""
    tokenise = get_language("zh").tokenise
    chosen = islice((song for song in read_songs(path) if source in (None, song.source)), most)
    songs = [
        [words for line in clean_lines(song.text, Dropped()) if (words := without_pauses(tokenise(line)))]
        for song in chosen
    ]
    if not any(songs):
        raise CorpusError(f"{path} holds no Mandarin songs" + (f" whose source is {source}" if source else ""))
    return [song for song in songs if song]


def without_pauses(words: list[str]) -> list[str]:
    return [word for word in words if word != PAUSE]


def commonest_words(songs: Iterable[Song], size: int) -> list[str]:
    counts = Counter(word for song in songs for line in song for word in line)
    return [*MARKS, *(word for word, _ in counts.most_common(size - len(MARKS)))]


def stream(songs: Iterable[Song], words: list[str]) -> list[int]:
    ids, tokens = {word: token for token, word in enumerate(words)}, []
    for song in songs:
        for line in song:
            tokens += [*(ids.get(word, THING) for word in line), LINE_END]
        tokens.append(VERSE_END)
    return tokens

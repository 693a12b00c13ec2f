"""Training text as tokenised, rated songs: the corpora, and the project's own verses."""

import gzip
import json
import re
import zlib
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from models.corpus import read_songs
from models.corpus_cleaning import clean_song
from models.language import Language
from models.screen import Rating, rate
from models.tokens import MARKERS, NAME, THING, UNGRADED, Move, Voice
from models.training.recipe import Source

BLANK = "___"  # in a house verse, a place where any topic's word would fit
_PLACEHOLDERS = {"qqname": MARKERS[NAME], "qqthing": MARKERS[THING]}  # that pass through a tokeniser whole
HELD_OUT_ONE_IN = 50
GRADED_HELD_OUT_ONE_IN = 16
_MOVE_TAG = re.compile(rf"({'|'.join(move.name.lower() for move in Move)}): ")


class Line(NamedTuple):
    text: str
    words: list[str]
    rating: int
    closes: bool  # the last line of its verse
    grade: int = UNGRADED
    move: int = Move.NONE


class Song(NamedTuple):
    lines: list[Line]
    voice: Voice
    held_out: bool
    subject: list[str]
    heading: str


def rated_lines(verses: list[list[str]], language: Language) -> list[Line]:
    """A line's rating is the worst near it, so that "clean" is learned from clean surroundings."""
    texts = [(text, place == len(verse)) for verse in verses for place, text in enumerate(verse, 1)]
    ratings = [rate(text) for text, _ in texts]
    return [
        Line(text, language.tokenise(text), min(Rating.PROFANE, max(ratings[max(0, at - 1) : at + 2])), closes)
        for at, (text, closes) in enumerate(texts)
        if ratings[at] < Rating.FORBIDDEN
    ]


def corpus_songs(folder: Path, source: Source, language: Language, cache: Path) -> list[Song]:
    """Cleaning takes minutes, so its result is kept in `cache`."""
    kept = cache / f"{source.file}.json"
    if not kept.exists():
        songs = [
            rated_lines(clean_song(song.text, language.code), language) for song in read_songs(folder / source.file)
        ]
        kept.write_text(json.dumps(songs))
    voice = Voice[source.voice.upper()]
    return [
        Song([Line(*line) for line in song], voice, source.held_out, [], "") for song in json.loads(kept.read_text())
    ]


def headed_verses(text: str) -> Iterator[tuple[str, list[str]]]:
    """(heading, lines) from text in which `# subject` or `# subject | Name` heads each verse."""
    for block in re.split(r"^#", text, flags=re.MULTILINE)[1:]:
        heading, *lines = block.splitlines()
        yield heading.strip(), [line.strip() for line in lines if line.strip()]


def _verse_song(heading: str, texts: list[str], voice: Voice, language: Language) -> Song:
    subject, _, name = (part.strip() for part in heading.partition("|"))
    lines = []
    for place, tagged in enumerate(texts, 1):
        if place % 2:
            move = Move[tag[1].upper()] if (tag := _MOVE_TAG.match(tagged)) else Move.NONE
        text = _MOVE_TAG.sub("", tagged)
        masked = re.sub(rf"(?<![A-Za-z]){re.escape(name)}('s)?(?![a-z])", "qqname", text) if name else text
        words = [_PLACEHOLDERS.get(word, word) for word in language.tokenise(masked.replace(BLANK, "qqthing"))]
        lines.append(Line(text, words, Rating.CLEAN, place == len(texts), move=move))
    held_out = voice == Voice.HOUSE and zlib.crc32("".join(texts).encode()) % HELD_OUT_ONE_IN == 0
    return Song(lines, voice, held_out, language.tokenise(subject), heading)


def house_songs(folder: Path, language: Language, voice: Voice = Voice.HOUSE) -> Iterator[Song]:
    for path in sorted(folder.glob("*.txt")):
        for heading, texts in headed_verses(path.read_text(encoding="utf-8-sig")):
            yield _verse_song(heading, texts, voice, language)


def graded_songs(folder: Path, language: Language) -> Iterator[Song]:
    """The search's own verses, for the critic. Each line begins with its grade and a space."""
    for path in sorted(folder.glob("*.txt")):
        for heading, texts in headed_verses(path.read_text(encoding="utf-8-sig")):
            song = _verse_song(heading, [text[2:] for text in texts], Voice.HOUSE, language)
            lines = [line._replace(grade=int(text[0])) for line, text in zip(song.lines, texts, strict=True)]
            # Verses on one subject share lines, so whole subjects are held out.
            yield song._replace(lines=lines, held_out=zlib.crc32(heading.encode()) % GRADED_HELD_OUT_ONE_IN == 0)


def taught_songs(folder: Path, language: Language) -> Iterator[Song]:
    """The teacher's verses, less those that loop or are not clean."""
    for path in sorted(folder.glob("*.txt.gz")):
        for heading, texts in headed_verses(gzip.decompress(path.read_bytes()).decode()):
            units = re.findall(r"[a-z']+|\w", " ".join(texts).lower())
            runs = list(zip(units, units[1:], units[2:], units[3:], strict=False))
            if len(runs) - len(set(runs)) < 2 and rate("\n".join(texts)) == Rating.CLEAN:
                yield _verse_song(heading, texts, Voice.TAUGHT, language)


def usual_spellings(songs: list[Song]) -> dict[str, str]:
    """The words that nearly always have capitals when they do not open a line."""
    forms = Counter(form for song in songs for line in song.lines for form in re.findall(r" ([A-Za-z']+)", line.text))
    return {form.lower(): form for form, count in reversed(forms.most_common()) if count > 2 * forms[form.lower()]}

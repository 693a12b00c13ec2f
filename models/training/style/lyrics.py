"""An operator's files as songs to train on, with an account of what was left out."""

import hashlib
import random
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from models.corpus import SUFFIXES, CorpusError, RawSong, format_of, read_songs
from models.corpus_cleaning import clean_song
from models.corpus_drops import Drop, Dropped
from models.language import HAN, Language, LanguageCode, count_syllables
from models.tokens import MOST_SYLLABLES, Voice
from models.training.passages import LONGEST_LINE
from models.training.songs import Line, Song, rated_lines

FEWEST_LINES = 40
LONGEST_RAW_LINE = 5000  # characters: more than a whole song that has lost its breaks
SHORTEST_PART, LONGEST_PART = 8, 64  # lines
HELD_OUT_SHARE, MOST_HELD_OUT = 0.1, 600  # lines

_HAN_CHARACTER, _LATIN_WORD = re.compile(f"[{HAN}]"), re.compile("[A-Za-z]+")


class Corpus(NamedTuple):
    songs: list[RawSong]
    files: int
    skipped: list[str]  # why, for each file of a folder that was not read

    def digest(self) -> str:
        digest = hashlib.sha256()
        for song in self.songs:
            digest.update(song.text.encode(errors="replace") + b"\0")
        return digest.hexdigest()

    def language(self) -> LanguageCode:
        """Mandarin rap is full of English, so it is whichever has more words."""
        sample = "\n".join(song.text for song in self.songs[:: len(self.songs) // 500 + 1])
        return "zh" if len(_HAN_CHARACTER.findall(sample)) > len(_LATIN_WORD.findall(sample)) else "en"


def read_corpus(paths: Sequence[Path]) -> Corpus:
    """A bad file stops the run if it was named, and is passed over if it was only found in a folder."""
    named = {path.resolve() for path in paths}
    files = {file.resolve(): file for path in paths for file in (_files_in(path) if path.is_dir() else [path])}
    songs: list[RawSong] = []
    skipped = []
    for place, file in files.items():
        try:
            if place not in named and format_of(file) not in SUFFIXES:
                raise CorpusError(f"{file} is none of {', '.join(SUFFIXES)}")
            songs += list(read_songs(file))
        except CorpusError as error:
            if place in named:
                raise
            skipped.append(str(error))
    if not songs:
        raise CorpusError("\n  ".join([f"There are no lyrics in {', '.join(map(str, paths))}.", *skipped[:10]]))
    return Corpus(songs, len(files) - len(skipped), skipped)


def _files_in(folder: Path) -> list[Path]:
    shown = (file for file in folder.rglob("*") if not any(p.startswith(".") for p in file.relative_to(folder).parts))
    return sorted(file for file in shown if file.is_file())


def cleaned(songs: Iterable[RawSong], language: Language, dropped: Dropped) -> Iterator[list[Line]]:
    """Each song's lines. A line is kept once in the whole corpus, as remixes and second copies are common."""
    seen: set[str] = set()
    for song in songs:
        written = song.text.splitlines()
        sane = [line for line in written if len(line) <= LONGEST_RAW_LINE]
        verses = clean_song("\n".join(sane), language.code, dropped, seen)
        lines = rated_lines(verses, language)
        kept = [line for line in lines if line.words and _fits_a_bar(line, language)]
        dropped[Drop.FORBIDDEN] += sum(map(len, verses)) - len(lines)
        dropped[Drop.LONG] += len(written) - len(sane) + len(lines) - len(kept)
        yield kept


def _fits_a_bar(line: Line, language: Language) -> bool:
    return len(line.words) <= LONGEST_LINE and count_syllables(line.words, language) <= MOST_SYLLABLES


def parted(songs: list[list[Line]]) -> list[Song]:
    """Songs of a like size, some of them held out. A notebook may be one long file, and the chain counts by song."""
    total = sum(map(len, songs))
    size = min(max(total // 25, SHORTEST_PART), LONGEST_PART)
    parts = []
    for lines in filter(None, songs):
        count = max(1, len(lines) // size)
        parts += [lines[len(lines) * at // count : len(lines) * (at + 1) // count] for at in range(count)]
    held_out, wanted = set(), min(HELD_OUT_SHARE * total, MOST_HELD_OUT)
    for at in random.Random(0).sample(range(len(parts)), len(parts)):
        if wanted > 0:
            held_out.add(at)
            wanted -= len(parts[at])
    return [Song(lines, Voice.RAP, at in held_out, [], "") for at, lines in enumerate(parts)]

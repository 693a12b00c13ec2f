"""Read songs from corpus files, as they were scraped or saved."""

import csv
import gzip
import io
import json
import re
import zlib
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from models.corpus_table import table_songs
from models.corpus_text import is_unbroken, text_song

_JSON, _TABLES = (".json", ".jsonl", ".ndjson"), (".csv", ".tsv")
SUFFIXES = (".txt", ".lrc", *_TABLES, *_JSON)

_GZIP_MAGIC = b"\x1f\x8b"
_PACKED = {b"PK\x03\x04": "a zip, Word or Excel file", b"%PDF": "a PDF", b"{\\rtf": "rich text"}
_OPENS_AS_JSON = re.compile(r'\s*(?:\[\s*)?\{\s*"')


class CorpusError(ValueError):
    """A corpus file cannot be read; the message names the file and the cause."""


class RawSong(NamedTuple):
    source: str
    artist: str
    title: str
    text: str


def read_songs(path: str | Path) -> Iterator[RawSong]:
    """Yield the songs of a UTF-8 file, gzipped or not, skipping those with no text.

    The file is plain text, .lrc, a table, or JSON: `{source, artist, title, text}` a line with only `text`
    required, or one artist's document, `{artist, songs: [{name, lyrics}]}`.
    """
    path = Path(path)
    found = False
    try:
        with path.open("rb") as stored:
            for song in _read(stored, path):
                if song.text.strip():
                    found = True
                    yield song
    except csv.Error as error:
        raise CorpusError(f"{path} cannot be read as a table: {error}") from error
    except UnicodeError as error:
        raise CorpusError(f"{path} is not UTF-8 text; save it again as UTF-8") from error
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise CorpusError(f"{path} is a damaged or cut-off gzip file: {error}") from error
    except OSError as error:
        raise CorpusError(f"{path} cannot be read: {error.strerror}") from error
    if not found:
        raise CorpusError(f"{path} holds no lyrics")


def format_of(path: Path) -> str:
    return Path(path.name.lower().removesuffix(".gz")).suffix


def _read(stored: io.BufferedReader, path: Path) -> Iterator[RawSong]:
    unpacked = gzip.GzipFile(fileobj=stored) if stored.peek(2).startswith(_GZIP_MAGIC) else stored
    head = unpacked.peek(256)[:256]
    for magic, kind in _PACKED.items():
        if head.startswith(magic):
            raise CorpusError(f"{path} is {kind}; unpack it, or save it as plain text or CSV")
    if b"\0" in head:  # UTF-16 without its mark would otherwise decode
        raise UnicodeError
    with io.TextIOWrapper(unpacked, encoding="utf-8-sig") as text:
        if format_of(path) in _TABLES:
            yield from (RawSong(path.name, *song) for song in table_songs(text))
        elif format_of(path) in _JSON or _OPENS_AS_JSON.match(head.decode("utf-8-sig", "ignore")):
            for place, record in _records(text, path):
                yield from _songs(record, path.name, place)
        elif is_unbroken(whole := text.read()):
            raise CorpusError(f"{path} has lost its line breaks; put each bar on a line of its own")
        else:
            yield RawSong(path.name, *text_song(whole, path.stem))


def _records(text: Iterator[str], path: Path) -> Iterator[tuple[str, object]]:
    """Yield each JSON value of the file with its place, for error messages."""
    first = True
    for number, line in enumerate(text, 1):
        if not (line := line.lstrip("\ufeff")).strip():  # files that were joined each bring their mark
            continue
        if first and not line.rstrip().endswith("}"):  # one document over many lines
            line = "".join(chain([line], text))
        first = False
        try:
            yield f"{path}, line {number}", json.loads(line)
        except json.JSONDecodeError as error:
            number += min(error.lineno - 1, line.rstrip().count("\n"))
            raise CorpusError(f"{path}, line {number} is not JSON: {error.msg}") from error


def _songs(record: object, source: str, place: str, artist: str = "") -> Iterator[RawSong]:
    if isinstance(record, list):
        for entry in record:
            yield from _songs(entry, source, place, artist)
        return
    if not isinstance(record, dict):
        raise CorpusError(f'{place}: expected a song such as {{"text": "..."}}')
    fields = {name.strip().lower(): value for name, value in record.items()}
    named = fields.get("artist")
    artist = str((named.get("name") if isinstance(named, dict) else named) or artist)
    # lyricsgenius saves an artist with "songs", and an album with "tracks" that may each wrap a "song".
    for part in ("songs", "tracks", "song"):
        if isinstance(fields.get(part), list | dict):
            owner = fields.get("name") if part == "songs" else None
            yield from _songs(fields[part], source, place, artist or str(owner or ""))
            return
    if "text" not in fields and "lyrics" not in fields:
        raise CorpusError(f'{place}: the song has no "text" or "lyrics"')
    text = fields.get("text", fields.get("lyrics")) or ""
    if isinstance(text, list) and all(isinstance(line, str) for line in text):
        text = "\n".join(text)
    if not isinstance(text, str):
        raise CorpusError(f"{place}: the lyrics must be text or a list of lines")
    title = fields.get("title") or fields.get("name") or ""
    yield RawSong(str(fields.get("source") or source), artist, str(title), text)

"""Read songs from corpus files, as they were scraped."""

import gzip
import io
import json
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

_GZIP_MAGIC = b"\x1f\x8b"


class CorpusError(ValueError):
    """A corpus file cannot be read; the message names the file and the cause."""


class RawSong(NamedTuple):
    source: str
    artist: str
    title: str
    text: str


def read_songs(path: str | Path) -> Iterator[RawSong]:
    """Yield the songs of a UTF-8 file, gzipped or not, skipping those with no text.

    The file is JSON Lines, each `{source, artist, title, text}` with only `text` required, or one
    artist's JSON document, `{artist, songs: [{name, lyrics: [line]}]}`.
    """
    path = Path(path)
    found = False
    try:
        for place, record in _records(path):
            for song in _songs(record, path.name, place):
                if song.text.strip():
                    found = True
                    yield song
    except UnicodeError as error:
        raise CorpusError(f"{path} is not UTF-8 text; save it again as UTF-8") from error
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise CorpusError(f"{path} is a damaged or cut-off gzip file: {error}") from error
    except OSError as error:
        raise CorpusError(f"{path} cannot be read: {error.strerror}") from error
    if not found:
        raise CorpusError(f"{path} holds no lyrics")


def _records(path: Path) -> Iterator[tuple[str, object]]:
    """Yield each JSON value of the file with its place, for error messages."""
    with path.open("rb") as stored:
        unpacked = gzip.GzipFile(fileobj=stored) if stored.peek(2).startswith(_GZIP_MAGIC) else stored
        with io.TextIOWrapper(unpacked, encoding="utf-8-sig") as text:
            first = True
            for number, line in enumerate(text, 1):
                if not line.strip():
                    continue
                if first and not line.rstrip().endswith("}"):  # one document over many lines
                    line += text.read()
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
    artist = str(fields.get("artist") or artist)
    if "songs" in fields:
        yield from _songs(fields["songs"], source, place, artist)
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

"""Lyrics kept in a spreadsheet, a song or a line to a row."""

import csv
import re
from collections.abc import Iterable, Iterator
from itertools import chain, groupby, islice
from typing import NamedTuple

_LYRICS = ("lyrics", "lyric", "songlyrics", "text", "歌词", "歌詞", "content", "verse", "bars", "bar", "lines", "line")
_ARTIST = ("artist", "artistname", "rapper", "singer", "歌手")
_TITLE = ("title", "songtitle", "songname", "song", "trackname", "track", "name", "歌名", "歌曲")
_HEADER_WITHIN = 20  # lines; a title or notes may stand above it
_LONGEST_CELL = 10_000_000


class _Header(NamedTuple):
    line: int
    delimiter: str
    width: int
    columns: list[int | None]  # of the artist, the title and the lyrics


def table_songs(lines: Iterable[str]) -> Iterator[tuple[str, str, str]]:
    """(artist, title, lyrics), or `csv.Error`. Rows of one line each are joined while the song stays the same."""
    lines = iter(lines)
    top = list(islice(lines, _HEADER_WITHIN))
    if not "".join(top).strip():
        return
    header = _find_header(top)
    rows = _rows(chain(top[header.line + 1 :], lines), header)
    for (artist, title, whole), group in groupby(rows, lambda row: (row[0], row[1], "\n" in row[2])):
        texts = [text for _, _, text in group]
        yield from ((artist, title, text) for text in (texts if whole else ["\n".join(texts)]))


def _find_header(top: list[str]) -> _Header:
    found = []
    for number, line in enumerate(top):
        for delimiter in ",;\t|":
            names = [re.sub(r"[\W_]", "", cell).lower() for cell in line.split(delimiter)]
            columns = [
                next((names.index(name) for name in known if name in names), None)
                for known in (_ARTIST, _TITLE, _LYRICS)
            ]
            if columns[-1] is not None:
                found.append(_Header(number, delimiter, len(names), columns))
    if not found:
        raise csv.Error('it has no header row with a column called "lyrics", "text" or "line"')
    # A title above the header may be "Lyrics" too.
    return max(found, key=lambda header: (-header.columns.count(None), header.width))


def _rows(lines: Iterable[str], header: _Header) -> Iterator[tuple[str, str, str]]:
    csv.field_size_limit(_LONGEST_CELL)
    reader = csv.reader(lines, delimiter=header.delimiter, skipinitialspace=True, strict=True)
    begun, last = 0, header.width - 1
    try:
        for cells in reader:
            if any(map(str.strip, cells[header.width :])):
                if header.columns[-1] != last:
                    raise csv.Error("it has more cells than the header")
                cells[last:] = [f"{header.delimiter} ".join(cells[last:])]  # commas that were typed without quotes
            artist, title, text = (
                cells[at].strip() if at is not None and at < len(cells) else "" for at in header.columns
            )
            if text:
                yield artist, title, text.replace("\\n", "\n")
            begun = reader.line_num
    except csv.Error as error:
        raise csv.Error(f"check the quotation marks in the row at line {header.line + begun + 2} ({error})") from error

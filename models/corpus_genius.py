"""Download an artist's lyrics from Genius into a JSON Lines file, a song at a time, so that a second run goes on."""

import json
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from lyricsgenius import Genius
from requests import RequestException, Response

from models.corpus import CorpusError

PAGE = 50  # songs; the most that Genius gives
PAUSE_SECONDS = 0.2
_REFUSALS = {
    401: "Genius rejected GENIUS_ACCESS_TOKEN.",
    403: "Genius refused this machine (403), as it does for many servers and VPNs.",
    429: "Genius asks for a slower pace (429). Wait a while.",
}


class Download(NamedTuple):
    artist: str
    file: Path
    new: int
    before: int
    without_lyrics: int


def connect(token: str, proxy_url: str | None = None) -> Genius:
    """`proxy_url` stands for both of Genius's hosts."""
    genius = Genius(token, timeout=15, retries=2, sleep_time=PAUSE_SECONDS)
    if proxy_url:
        genius.API_ROOT = genius.PUBLIC_API_ROOT = genius.WEB_ROOT = proxy_url.rstrip("/") + "/"
    genius._session.hooks["response"].append(_check_status)
    return genius


def _check_status(response: Response, **_: object) -> None:
    """lyricsgenius reads an error page as a song without lyrics, which would never be asked for again."""
    if (status := response.status_code) >= 400 and status != 404:
        raise CorpusError(_REFUSALS.get(status, f"Genius answered with an error ({status})."))


def download_artist(
    genius: Genius, name: str, folder: Path, most: int | None, tell: Callable[[float], None]
) -> Download:
    """The most viewed songs first, up to `most`."""
    with _plain_failures():
        artist = _find_artist(genius, name)
        file = folder / f"{_file_stem(artist['name'])}-{int(artist['id'])}.jsonl"
        songs = _listed_songs(genius, artist["id"], most)
        folder.mkdir(parents=True, exist_ok=True)
        held = _held_songs(file)
        wanted, without_lyrics = [song for song in songs if song["id"] not in held], 0
        tell(0)
        for done, song in enumerate(wanted, 1):
            text = genius.lyrics(song_url=song["path"].lstrip("/")) or ""
            without_lyrics += not text
            record = {"source": "genius", "id": song["id"], "artist": artist["name"], "title": song["title"]}
            with file.open("a", encoding="utf-8") as out:
                out.write(json.dumps(record | {"text": text}, ensure_ascii=False) + "\n")
            tell(done / len(wanted))
    return Download(artist["name"], file, len(wanted) - without_lyrics, len(held), without_lyrics)


@contextmanager
def _plain_failures() -> Iterator[None]:
    try:
        yield
    except (AssertionError, KeyError, json.JSONDecodeError) as error:
        raise CorpusError("Genius gave an answer that Sixteen cannot read.") from error
    except RequestException as error:
        raise CorpusError(f"Genius cannot be reached ({type(error).__name__}).") from error
    except OSError as error:
        raise CorpusError(f"{error.filename} cannot be written: {error.strerror}.") from error


def _find_artist(genius: Genius, name: str) -> dict[str, Any]:
    """Only an exact name will do: the nearest would quietly be somebody else."""
    found = [hit["result"]["primary_artist"] for hit in genius.search_songs(name, per_page=20)["hits"]]
    for artist in found:
        if _file_stem(artist["name"]) == _file_stem(name):
            return dict(artist)
    near = ", ".join(list(dict.fromkeys(artist["name"] for artist in found))[:5])
    raise CorpusError(f"Genius has no artist called {name}." + (f" It suggests: {near}." if near else ""))


def _file_stem(name: str) -> str:
    return "-".join(re.findall(r"\w+", name.lower())) or "artist"


def _listed_songs(genius: Genius, artist: int, most: int | None) -> list[dict[str, Any]]:
    """Without guest verses, which are mostly other people's lines, and without track lists, skits and the like."""
    songs: dict[int, dict[str, Any]] = {}
    page = 1
    while page and (most is None or len(songs) < most):
        listed = genius.artist_songs(artist, PAGE, page, "popularity")
        own = (song for song in listed["songs"] if song["primary_artist"]["id"] == artist)
        songs |= {song["id"]: song for song in own if genius._result_is_lyrics(song)}
        page = listed["next_page"]
    return list(songs.values())[:most]


def _held_songs(file: Path) -> set[int]:
    """A last line that an interruption cut short is taken off."""
    if not file.exists():
        return set()
    with file.open("rb+") as stored:
        *rows, last = stored.read().split(b"\n")
        try:
            held = {json.loads(row)["id"] for row in rows if row.strip()}
        except (ValueError, KeyError, TypeError) as error:
            raise CorpusError(f"{file} is not an earlier download. Move it, or choose another --out.") from error
        if last:
            try:
                held.add(json.loads(last)["id"])
                stored.write(b"\n")
            except (ValueError, KeyError, TypeError):
                stored.truncate(stored.tell() - len(last))
    return held

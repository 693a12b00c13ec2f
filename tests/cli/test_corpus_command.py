import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qs, urlsplit

import pytest

from models.corpus import read_songs

KETTLE, TEAPOT = {"id": 7, "name": "MC Kettle"}, {"id": 8, "name": "Teapot"}


def song(number, title, artist=KETTLE):
    return {
        "id": number,
        "title": title,
        "path": f"/song-{number}",
        "primary_artist": artist,
        "lyrics_state": "complete",
    }


PAGES = [[song(1, "Tea"), song(2, "Guest", TEAPOT), song(3, "Tracklist")], [song(4, "Milk"), song(5, "Gone")]]


class Genius(BaseHTTPRequestHandler):
    def do_GET(self):
        url, status = urlsplit(self.path), 200
        self.server.asked.append(url.path)
        if url.path.startswith("/song-"):
            status = self.server.failing.get(url.path, 200)
            lyrics = f'<div data-lyrics-container="true">[Verse]<br>steam on {url.path[1:]}<br>茶还很烫</div>'
            body = lyrics if status == 200 else "<p>Sorry</p>"
        elif self.headers["authorization"] != "Bearer test-token":
            status, body = 401, "{}"
        elif url.path == "/search":
            body = json.dumps({"response": {"hits": [{"result": listed} for listed in PAGES[0][1::-1]]}})
        else:
            page = int(parse_qs(url.query)["page"][0])
            body = json.dumps({"response": {"songs": PAGES[page - 1], "next_page": 2 if page == 1 else None}})
        self.send_response(status)
        self.send_header("Content-Type", "text/html; charset=utf-8")
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def genius(monkeypatch):
    with HTTPServer(("127.0.0.1", 0), Genius) as server:
        server.asked, server.failing = [], {"/song-5": 404}
        monkeypatch.setenv("GENIUS_URL", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("GENIUS_ACCESS_TOKEN", "test-token")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setattr("models.corpus_genius.PAUSE_SECONDS", 0)
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


def test_a_download_goes_on_from_where_it_stopped(sixteen, genius, tmp_path):
    genius.failing["/song-4"] = 429
    assert "slower pace" in sixteen("corpus", "genius", "mc kettle")[0]
    [file] = tmp_path.glob("data/corpora/*")
    file.write_bytes(file.read_bytes() + b'{"id": 4, "text": "cut o')
    del genius.failing["/song-4"]

    status, said = sixteen("corpus", "genius", "mc kettle")

    assert status == 0 and "MC Kettle: 1 new, 1 from before, 1 without lyrics" in said
    assert [path for path in genius.asked if "song-" in path] == ["/song-1", "/song-4", "/song-4", "/song-5"]
    assert [(song.title, song.text) for song in read_songs(file)] == [
        ("Tea", "[Verse]\nsteam on song-1\n茶还很烫"),
        ("Milk", "[Verse]\nsteam on song-4\n茶还很烫"),
    ]


@pytest.mark.parametrize(
    ("token", "artist", "says"),
    [
        ("", "MC Kettle", "is not set"),
        ("mistyped", "MC Kettle", "rejected GENIUS_ACCESS_TOKEN"),
        ("test-token", "Ketle", "suggests: Teapot, MC Kettle"),
    ],
)
def test_a_failure_names_its_cause(sixteen, genius, monkeypatch, token, artist, says):
    monkeypatch.setenv("GENIUS_ACCESS_TOKEN", token)
    assert says in sixteen("corpus", "genius", artist)[0]

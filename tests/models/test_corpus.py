import gzip
import json

import pytest

from models.corpus import CorpusError, RawSong, read_songs
from models.corpus_cleaning import clean_song

SONG = {"source": "notebook", "artist": "Kettle", "title": "Tea", "text": "steam on the glass\n茶还很烫"}
LINE = json.dumps(SONG, ensure_ascii=False)
DOCUMENT = {"artist": "Kettle", "songs": [{"name": "Tea", "lyrics": ["one", "two"]}, {"name": "Rest", "lyrics": []}]}


def read(tmp_path, content):
    (tmp_path / "songs").write_bytes(content)
    return list(read_songs(tmp_path / "songs"))


@pytest.mark.parametrize(
    "content",
    [
        f"{LINE}\n{LINE}".encode(),
        gzip.compress(f"{LINE}\n{LINE}\n".encode(), mtime=0),
        f"\ufeff\r\n{LINE}\r\n\r\n{LINE}\r\n".encode(),
        json.dumps([SONG, SONG], indent=2).encode(),
    ],
)
def test_songs_are_read_however_they_were_saved(tmp_path, content):
    assert read(tmp_path, content) == [RawSong(**SONG)] * 2


@pytest.mark.parametrize("indent", [None, 4])
def test_an_artists_document_is_read_without_its_empty_songs(tmp_path, indent):
    assert read(tmp_path, json.dumps(DOCUMENT, indent=indent).encode()) == [
        RawSong("songs", "Kettle", "Tea", "one\ntwo")
    ]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "holds no lyrics"),
        (LINE.encode("gbk"), "not UTF-8"),
        (LINE.encode("utf-16"), "not UTF-8"),
        (gzip.compress(LINE.encode(), mtime=0)[:-12], "cut-off gzip"),
        (f"{LINE}\n{LINE[:20]}\n".encode(), "line 2 is not JSON"),
        (b'{"title": "Tea"}', 'no "text"'),
        (b'{"text": 7}', "must be text"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(tmp_path, content, cause):
    with pytest.raises(CorpusError, match=cause):
        read(tmp_path, content)


@pytest.mark.parametrize(
    ("text", "verses"),
    [
        ("Artist: Kettle\nTyped by: a@example.com\n\nSteam on the glass", [["Steam on the glass"]]),
        ("Tea Lyrics[Intro]\nSteam on the glass16Embed", [["Steam on the glass"]]),
        ("[Verse 1: Kettle]\nPour it slow\nChorus (x2)\nLet it brew x2", [["Pour it slow"], ["Let it brew"]]),
        ("Pour it slow\n(yeah)\n{laughs} Let it (ooh) brew", [["Pour it slow", "Let it brew"]]),
        ("Pour it slow (\nslow\n)\nLet it brew", [["Pour it slow", "Let it brew"]]),
        ("Kettle]\nPour it slow", [["Pour it slow"]]),
        ("Pour the [?] slow\nWhat the f**k is this\nAll ?? day long\nLet it brew", [["Let it brew"]]),
        ("I’m\u2005in thе ca\u200bfé, “waitin’”", [["I'm in the cafe, waitin'"]]),
        ("Is it hot? Yes - it is!", [["Is it hot, Yes, it is"]]),
        ("Pour it slow\r\nLet it brew\r\n\r\npour it, slow", [["Pour it slow", "Let it brew"]]),
        ("Hook a left at the bakery\nyeah, yeah, uh", [["Hook a left at the bakery"]]),
        ("User 1: I'm (user 1's name). I like tea. Do you bake?", [["I like tea", "Do you bake"]]),
    ],
)
def test_english_is_cleaned(text, verses):
    assert clean_song(text, "en") == verses


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("[ti:茶]\n作词 : 某人\n混音工程师：某人\nHook:\n[00:12.30]水壶在唱歌", ["水壶在唱歌"]),
        ("小明：水壶在唱歌 x2\n合：茶叶在跳舞", ["水壶在唱歌", "茶叶在跳舞"]),
        ("这杯**太烫了\n那些xx都走了\nlet it brew\n我的flow很烫口", ["我的flow很烫口"]),
        ("妳看著熱茶（一种饮料）\u3000慢慢變涼", ["你看着热茶，慢慢变凉"]),
        ("水壶在唱歌\n水壶，在唱歌\n佢唔饮茶嘅", ["水壶在唱歌"]),
        ("你喜欢喝茶吗？我每天都喝。", ["你喜欢喝茶吗", "我每天都喝"]),
    ],
)
def test_mandarin_is_cleaned(text, lines):
    assert clean_song(text, "zh") == [lines]


def test_lost_line_breaks_are_restored():
    lines = ["我把水壶放在火上", "你在窗边等天亮", "他说茶叶已经泡香", "我们端着杯子回房"]
    lines += ["那只小猫跳上围墙", "它也想来尝一尝", "只是杯口还有点烫"]
    assert clean_song("".join(lines), "zh") == [lines]


def test_an_unknown_language_is_refused():
    with pytest.raises(ValueError, match="choose from en, zh"):
        clean_song("bonjour", "fr")

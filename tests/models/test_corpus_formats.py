import gzip
import json

import pytest

from models.corpus import CorpusError, read_songs
from models.corpus_drops import Drop, Dropped
from models.language import get_language
from models.training.style.lyrics import cleaned, read_corpus

BARS = ["Steam on the glass, and the kettle is on", "I pour it slow", "The biscuits are gone", "So out I go"]
TEXT = "\n".join(BARS)
QUOTED = "\n".join(f'Kettle,Tea,"{bar}"' for bar in BARS)


def lines_of(path):
    return [line for song in read_songs(path) for line in song.text.splitlines() if line]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", TEXT),
        ("a.TXT", "\ufeff\r\n" + TEXT.replace("\n", "\r\n\r\n")),
        ("a.txt", f"my little notebook\n\n{TEXT}"),
        ("a.txt.gz", TEXT),
        (
            "a.lrc",
            "[ti:Tea]\n[ar:Kettle]\n" + "\n".join(f"[00:0{n}.50][01:0{n}]<00:01.2>{b}" for n, b in enumerate(BARS)),
        ),
        ("a.csv", f'artist,title,lyrics\nKettle,Tea,"{TEXT}"'),
        ("a.csv", f"artist,title,line\n{QUOTED}"),
        ("a.csv", f"line\n{TEXT}"),
        ("a.csv", "\ufeffLyrics;;\r\n\r\nLine;Song Title; TEXT \r\n" + ";;\r\n".join(f"1;Tea;{b}\r\n" for b in BARS)),
        ("a.tsv.gz", "歌名\t歌词\nTea\t" + "\\n".join(BARS)),
        ("Lyrics_Kettle.json", json.dumps({"name": "Kettle", "songs": [{"title": "Tea", "lyrics": TEXT}]}, indent=1)),
        ("album.json", json.dumps({"artist": {"name": "Kettle"}, "tracks": [{"number": 1, "song": {"lyrics": TEXT}}]})),
    ],
)
def test_every_format_gives_the_same_lines(tmp_path, name, content):
    (tmp_path / name).write_bytes(gzip.compress(content.encode()) if name.endswith(".gz") else content.encode())
    assert lines_of(tmp_path / name) == BARS


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.txt", b" \r\n", "holds no lyrics"),
        ("a.csv", b"", "holds no lyrics"),
        ("a.txt", TEXT.encode("utf-16-le"), "not UTF-8"),
        ("a.txt", "茶还很烫".encode("gbk"), "not UTF-8"),
        ("a.txt", " ".join(BARS * 50).encode(), "lost its line breaks"),
        ("a.docx", b"PK\x03\x04\0\0", "Word or Excel"),
        ("a.csv", b"who,what\nKettle,tea", "no header row"),
        ("a.csv", b'title,lyrics\nTea,fine\nMilk,"never closed\nJam,fine', "row at line 3"),
    ],
)
def test_a_bad_file_is_refused_by_name_and_cause(tmp_path, name, content, cause):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(CorpusError, match=f"{name}.*{cause}"):
        lines_of(tmp_path / name)


def test_a_folder_is_read_past_its_bad_files_but_a_named_one_stops_the_run(tmp_path):
    (tmp_path / "album").mkdir()
    for name, content in {"album/tea.txt": TEXT, "cover.jpg": "x", "empty.txt": "", ".hidden.txt": TEXT}.items():
        (tmp_path / name).write_text(content)

    corpus = read_corpus([tmp_path, tmp_path / "album"])

    assert (len(corpus.songs), corpus.files, corpus.language()) == (1, 1, "en")
    assert "cover.jpg is none of" in corpus.skipped[0] and "empty.txt holds no lyrics" in corpus.skipped[1]
    with pytest.raises(CorpusError, match="holds no lyrics"):
        read_corpus([tmp_path, tmp_path / "empty.txt"])


def test_each_dropped_line_is_counted_under_its_reason(tmp_path):
    faults = {
        "[Chorus]": Drop.MARKUP,
        "what the f**k is this": Drop.MASKED,
        "Produced by: Kettle": Drop.CREDIT,
        "茶还很烫 my friend": Drop.FOREIGN,
        "yeah": Drop.SHORT,
        "so "
        + " ".join(f"{colour} elephants" for colour in "red tan blue pink grey green white gold".split()): Drop.LONG,  # noqa: SIM905
        BARS[1].upper(): Drop.REPEAT,
        "watching porn all night": Drop.FORBIDDEN,
    }
    (tmp_path / "a.txt").write_text("\n".join([*BARS, *faults]), encoding="utf-8")
    dropped = Dropped()

    [lines] = cleaned(read_songs(tmp_path / "a.txt"), get_language("en"), dropped)

    assert [line.text for line in lines] == BARS and dropped == Dropped(faults.values())

import shutil

import numpy as np
import pytest
from safetensors.numpy import load_file, save_file

from engine.request import VerseRequest
from engine.verse import write_verse
from engine.writing.brief import read_brief
from engine.writing.moves import offered_moves
from engine.writing.stretches import assembled
from engine.writing.writers import Writer
from models.manifest import PACKS, read_manifest
from models.pack import Pack, load_pack
from models.tokens import Move


@pytest.mark.parametrize("seed", range(20))
def test_the_moves_on_offer_differ_and_fit_and_none_was_just_made(seed):
    made = [move for move in (Move.YOU, Move.DOUBT) for _ in range(2)]
    offered = offered_moves(made, set(Move) - {Move.THEN}, [4, 6], 8, 2, np.random.default_rng(seed))
    assert len(set(offered) - {*made, Move.THEN, Move.NONE}) == 4


@pytest.mark.parametrize(
    ("fields", "couplets"),
    [
        ({"bars": 5}, [0, 2]),
        ({"bars": 4, "opening": "I left my keys at home"}, [2]),
        ({"bars": 4, "scheme": "ABAB"}, []),
        ({"bars": 4, "scheme": "ABBA"}, [1]),
    ],
)
def test_both_lines_of_a_couplet_make_its_move_and_other_lines_none(monkeypatch, fields, couplets):
    verses = []
    monkeypatch.setattr(
        "engine.writing.planner.assembled", lambda *given: verses.append(assembled(*given)) or verses[-1]
    )
    write_verse(VerseRequest(seed=1, **fields))
    moves = verses[-1].moves
    assert np.flatnonzero(moves).tolist() == [bar + line for bar in couplets for line in (0, 1)]
    assert all(moves[bar] == moves[bar + 1] for bar in couplets)


@pytest.mark.parametrize(("move", "openers"), [(Move.IF, {"If"}), (Move.WHEN, {"When", "Whenever", "The", "Each"})])
def test_a_couplet_opens_as_its_move_asks(monkeypatch, move, openers):
    monkeypatch.setattr("engine.writing.planner.offered_moves", lambda *_, **__: [move])
    firsts = [write_verse(VerseRequest(bars=2, seed=seed))[0].split()[0] for seed in range(6)]
    assert sum(first in openers for first in firsts) >= 4


@pytest.mark.parametrize(("code", "name"), [("en", "Priya"), ("zh", "李思源")])
def test_a_name_alone_is_a_friend_and_no_rival(code, name):
    brief, other = (read_brief(theme, load_pack(code), lambda text: False) for theme in (name, f"{name}, chess"))
    assert brief.meaning @ read_brief("friend", load_pack(code), lambda text: False).meaning > 0.8
    assert Move.YOU in set(other.moves) - set(brief.moves)


def test_a_pack_of_format_1_writes_as_a_new_one_does_without_moves_or_phrases(tmp_path, monkeypatch):
    old = shutil.copytree(PACKS / "en", tmp_path / "en", ignore=shutil.ignore_patterns("phrases.npz", "themes.npz"))
    read_manifest(old).model_copy(update={"format_version": 1}).save(old)
    with np.load(PACKS / "en" / "themes.npz") as themes:
        save_file(dict(themes), old / "themes.safetensors")
    for path in old.glob("*_lstm.safetensors"):
        tensors = load_file(PACKS / "en" / path.name)
        save_file({name: value for name, value in tensors.items() if ".move." not in name}, path)
    request, new = VerseRequest(theme="rivers", bars=4, seed=1), Pack(PACKS / "en")
    written = write_verse(request, Pack(old))

    new.phrases = None
    monkeypatch.setattr(Writer, "knows_moves", False)
    assert written == write_verse(request, new)

import shutil

import numpy as np
import pytest
from safetensors.torch import load_file, save_file

from engine.request import VerseRequest
from engine.verse import write_verse
from engine.writing.moves import RESTED, choose_moves
from engine.writing.scheme import places
from models.manifest import PACKS, read_manifest
from models.pack import Pack
from models.tokens import Move


@pytest.mark.parametrize("seed", range(20))
def test_a_couplet_makes_one_move_and_none_comes_again_soon(seed):
    moves = choose_moves(places("AABB", 32), 0, np.random.default_rng(seed))
    assert moves[::2] == moves[1::2]
    assert Move.NONE not in moves
    assert all(move not in moves[max(0, bar - 2 * RESTED) : bar] for bar, move in list(enumerate(moves))[::2])


@pytest.mark.parametrize(
    ("scheme", "bars", "given", "moving"),
    [("AABB", 5, 0, [0, 1, 2, 3]), ("AABB", 4, 1, [2, 3]), ("ABAB", 4, 0, []), ("ABBA", 4, 0, [1, 2])],
)
def test_only_whole_couplets_make_moves(scheme, bars, given, moving):
    moves = choose_moves(places(scheme, bars), given, np.random.default_rng(0))
    assert np.flatnonzero(moves).tolist() == moving


def written(monkeypatch, move, pack=None):
    monkeypatch.setattr("engine.writing.planner.choose_moves", lambda places, *_: [move] * len(places))
    return write_verse(VerseRequest(theme="rivers", bars=2, seed=1), pack)


def test_a_pack_of_format_1_writes_as_it_did_before_there_were_moves(tmp_path, monkeypatch):
    old = shutil.copytree(PACKS / "en", tmp_path / "en")
    read_manifest(old).model_copy(update={"format_version": 1}).save(old)
    for path in old.glob("*_lstm.safetensors"):
        tensors = load_file(PACKS / "en" / path.name)
        save_file({name: value for name, value in tensors.items() if ".move." not in name}, path)
    assert written(monkeypatch, Move.DARE, Pack(old)) == written(monkeypatch, Move.NONE)

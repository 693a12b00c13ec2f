import numpy as np
import pytest

from engine.writing.beam import NEVER, Task
from engine.writing.effort import Effort, Shares
from engine.writing.palette import palette_of
from engine.writing.prompts import Draft
from engine.writing.scheme import places
from engine.writing.stretches import assembled, next_tasks
from engine.writing.taste import Taste
from models.pack import load_pack
from models.tokens import Move

KEY = (99,)
PLAIN, KEYED = Task(((), ()), None, (2, 4)), Task((KEY, ()), None, (0,))


@pytest.mark.parametrize(
    ("scheme", "bars", "start", "tasks"),
    [
        ("AABB", 6, 0, [KEYED, PLAIN]),
        ("AABB", 7, 2, [PLAIN]),
        ("AABB", 32, 2, [PLAIN._replace(bars=(2, 4, 6, 8))]),
        ("AABB", 4, 1, [Task(((),), None, (1,))]),
        ("ABAB", 8, 0, [Task((KEY, (), (), ()), None, (0,))]),
        ("ABBA", 4, 1, [Task(((),) * 3, None, (1,))]),
        ("A", 4, 0, [KEYED]),
    ],
)
def test_only_couplets_that_stand_alone_are_written_side_by_side(scheme, bars, start, tasks):
    assert next_tasks(places(scheme, bars), start, {0: KEY}, None) == tasks


def assemble(offers):
    palette = palette_of(load_pack("en"), explicit=False).copy()
    pool = [
        Draft(
            [tuple(map(palette.add, line.split()[::-1])) for line in text.split("/")],
            [move] * 2,
            None,
            None,
            score,
            task,
        )
        for text, move, score, task in offers
    ]
    verse = assembled(Draft([], [], None, None, 0.0), [KEYED, PLAIN], pool, palette, Taste())
    return [palette.words[line[0]] for line in verse.lines]


def test_the_best_couplets_that_go_together_are_kept_and_a_closing_move_comes_last():
    offers = [
        ("red cat/blue hat", Move.LIKE, -50, KEYED),
        ("green mat/old cats", Move.YOU, 9, PLAIN),
        ("big dog/small log", Move.IF, 5, PLAIN),
        ("warm sun/long run", Move.IF, 4, PLAIN),
        ("red ball/blue wall", Move.YOU, 3, PLAIN),
        ("cold rain/slow train", Move.THEN, 2, PLAIN),
    ]
    assert assemble(offers) == ["cat", "hat", "rain", "train", "dog", "log"]


def test_a_pool_that_runs_short_leaves_no_gap():
    keyed, plain = ("red cat/blue hat", Move.LIKE, 0, KEYED), ("big dog/small log", Move.IF, 5, PLAIN)
    assert assemble([keyed, plain]) == ["cat", "hat", "dog", "log"]
    assert assemble([plain]) == []


def test_rows_are_shared_among_tasks_moves_and_families():
    lanes = [(KEYED, Move.LIKE), (PLAIN, Move.YOU), (PLAIN, Move.IF)]
    drafts = [Draft([], [move], None, None, 0.0, task) for task, move in lanes]
    shares = Shares(Effort(one_move=1.0, for_a_key=1.5), drafts)
    draft, family = np.array([1, 1, 1, 1, 2, 2, 2, 0, 0, 0, 0, 0]), np.array([0, 0, *range(2, 12)])
    worth = -np.arange(12.0)
    worth[7] = -NEVER
    assert shares.best(worth, draft, family, width=2, each=1).tolist() == [0, 2, 4, 5, 8, 9, 10]

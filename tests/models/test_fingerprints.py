import random

import numpy as np
import pytest

from models.fingerprints import Fingerprints

LONG = "We keep rollin' past the bakery when the ovens don't sleep"
ENGLISH = Fingerprints.build([LONG, "My kettle sings at dawn", "Four words only here"], "en")
MANDARIN = Fingerprints.build(["清晨的豆浆冒着热气飘过小巷", "我的wifi又断线了", "只有六个汉字"], "zh")


@pytest.mark.parametrize(
    ("fingerprints", "line", "repeats", "lifted"),
    [
        (ENGLISH, LONG, True, True),
        (ENGLISH, "we KEEP rolling, past the bakery when the ovens don’t sleep!", True, True),
        (ENGLISH, "so keep rollin past the bakery when the rain falls", True, False),
        (ENGLISH, "so keep rollin past the bakery when it rains", False, False),
        (ENGLISH, "'My kettle sings, at dawn'", True, True),
        (ENGLISH, "my kettle sings at dawn again", False, False),
        (ENGLISH, "Four words only here", False, False),
        (ENGLISH, "", False, False),
        (MANDARIN, "清晨的豆漿，冒著熱氣飄過小巷", True, True),
        (MANDARIN, "看那豆浆冒着热气飘过小巷口", True, False),
        (MANDARIN, "看那豆浆冒着热气飘过小河", False, False),
        (MANDARIN, "我的 WiFi 又断线了", True, True),
        (MANDARIN, "只有六个汉字", False, False),
    ],
)
def test_the_copy_rule(fingerprints, line, repeats, lifted):
    assert (fingerprints.repeats(line), fingerprints.lifted(line)) == (repeats, lifted)


def test_a_saved_set_misses_nothing_and_stays_small(tmp_path):
    chance = random.Random(0)
    lines = [" ".join(f"w{chance.randrange(999)}" for _ in range(chance.randint(5, 14))) for _ in range(12_000)]
    built = Fingerprints.build(lines, "en")
    built.save(tmp_path / "set")
    loaded = Fingerprints.load(tmp_path / "set")
    assert np.array_equal(loaded.hashes(), built.hashes())
    assert all(map(loaded.lifted, lines))
    assert not any(held ^ 1 << bit in loaded for held in built.hashes()[::999].tolist() for bit in (0, 16, 24))
    assert (tmp_path / "set").stat().st_size < 2.5 * len(built.hashes())


def test_no_single_hash_makes_a_line_lifted():
    for line in (LONG, "My kettle sings at dawn"):
        whole = Fingerprints.build([line], "en")
        for index in range(len(whole.hashes())):
            collided = Fingerprints(whole.rule, whole.hash_bits, whole.hashes()[index : index + 1])
            assert collided.repeats(line)
            assert not collided.lifted(line)


def test_an_empty_set_matches_nothing(tmp_path):
    Fingerprints.build([], "en").save(tmp_path / "set")
    assert not Fingerprints.load(tmp_path / "set").repeats(LONG)


def test_a_damaged_file_is_refused_by_name(tmp_path):
    ENGLISH.save(tmp_path / "cut")
    (tmp_path / "cut").write_bytes((tmp_path / "cut").read_bytes()[:-9])
    with pytest.raises(ValueError, match="cut is not a usable fingerprints file"):
        Fingerprints.load(tmp_path / "cut")

import pytest

from engine.marking import mark_verse
from engine.request import Refusal


def marked(line):
    return [(line.text[mark.start : mark.end], mark.family) for mark in line.marks]


@pytest.mark.parametrize(
    ("ends", "scheme"),
    [
        ("cat hat dog tree", "AABC"),
        ("day night way light", "ABAB"),
        ("rain late train gate", "ABAB"),
        ("time rhyme mine line", "AAAA"),
        ("dollar dollars", "AB"),
        ("[Chorus] cat 🔥 hat", "-A-A"),
    ],
)
def test_letters_the_scheme(ends, scheme):
    assert mark_verse(ends.split()).scheme == scheme


def test_has_a_letter_for_each_of_64_lines():
    assert len(set(mark_verse(["same"] * 64).scheme)) == 64


def test_marks_only_the_syllables_that_rhyme():
    first, second = mark_verse("Meet me at the STATION (uh)\nFor a celebration").lines
    assert marked(first) == [("STA", 0), ("TION", 0)]
    assert marked(second) == [("bra", 0), ("tion", 0)]


def test_inner_rhymes_join_an_end_family_or_start_their_own():
    verse = mark_verse(["A bright kite flew over the hill", "My broke bloke kept rock still"])
    assert verse.rhyming_letters == "A"
    assert marked(verse.lines[0]) == [("bright", 1), ("kite", 1), ("hill", 0)]
    assert marked(verse.lines[1]) == [("broke", 2), ("bloke", 2), ("still", 0)]
    assert marked(mark_verse(["Pay the bill upon the hill", "Then keep still"]).lines[0]) == [("bill", 0), ("hill", 0)]


def test_marks_a_number_whole():
    assert marked(mark_verse(["Born in 1998", "Never late"]).lines[0]) == [("1998", 0)]


def test_marks_traditional_characters_and_names_the_class():
    verse = mark_verse(["打開窗戶看海洋", "收拾行李再來往"])
    assert marked(verse.lines[1]) == [("來", 0), ("往", 0)]
    assert (verse.rhyme_classes, verse.longest_rhyme, verse.syllables) == ({"A": "唐"}, 2, [7, 7])


def test_line_ends_and_blank_lines_change_nothing():
    assert mark_verse("\ufeffA cat \r\n\r\n\tA hat\r\n") == mark_verse(["A cat", "A hat"])


@pytest.mark.parametrize(
    ("verse", "code"),
    [
        (["a"] * 65, "too_many_lines"),
        (["a\n" * 65], "too_many_lines"),
        ("a" * 4001, "verse_too_long"),
        (" \n🔥", "empty_verse"),
        ("(yeah)", "empty_verse"),
        ("привет", "empty_verse"),
    ],
)
def test_refuses(verse, code):
    with pytest.raises(Refusal) as refusal:
        mark_verse(verse)
    assert refusal.value.code == code

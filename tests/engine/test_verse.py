from dataclasses import replace
from itertools import pairwise

import pytest

from engine import verse
from engine.blocklist import holds_blocked_word
from engine.request import Refusal, VerseRequest
from engine.verse import write_rebuttal, write_verse
from engine.writing.brief import read_brief
from engine.writing.palette import palette_of
from engine.writing.picker import Picker
from engine.writing.scheme import places
from engine.writing.taste import TASTES
from models.language import get_language, is_han
from models.pack import load_pack
from models.rhyme import end_rhyme
from models.screen import Rating, rate, unfit_for_clean_verse


def write(**fields):
    return write_verse(VerseRequest(**{"seed": 1, "bars": 4} | fields))


def syllables(line, code):
    language = get_language(code)
    return sum(len(language.pronounce(word)[0]) for word in language.tokenise(line))


def rhyme_depth(first, second, code="en"):
    return end_rhyme(first, second, get_language(code)).depth


@pytest.mark.parametrize("writer", ["hybrid", "lstm", "markov"])
@pytest.mark.parametrize(("code", "theme"), [("en", "garden"), ("zh", "花园")])
def test_every_writer_gives_even_new_clean_couplets_on_the_theme(writer, code, theme):
    lines = write(theme=theme, language=code, writer=writer, bars=8)
    assert len(set(lines)) == 8
    assert all(rhyme_depth(lines[at], lines[at + 1], code) for at in range(0, 8, 2))
    assert all(abs(syllables(a, code) - syllables(b, code)) <= 3 for a, b in pairwise(lines))
    assert 1 <= sum(theme in line.lower() for line in lines) <= 2
    assert not any(load_pack(code).fingerprints.repeats(line) or unfit_for_clean_verse(line) for line in lines)


@pytest.mark.parametrize(
    ("scheme", "bars", "pairs"),
    [
        ("ABAB", 4, [(0, 2), (1, 3)]),
        ("ABBA", 5, [(0, 3), (1, 2)]),
        ("ABCB", 4, [(1, 3)]),
        ("A", 6, [(0, 1), (1, 2), (2, 3), (3, 4), (4, 5)]),
        ("AB", 4, [(0, 2), (1, 3)]),
        ("AABB", 3, [(0, 1)]),
    ],
)
def test_any_scheme_is_kept(scheme, bars, pairs):
    planned = [(place.partner, bar) for bar, place in enumerate(places(scheme, bars)) if place.partner is not None]
    assert sorted(planned) == pairs
    lines = write(scheme=scheme, bars=bars)
    assert len(lines) == bars
    assert all(rhyme_depth(lines[first], lines[second]) for first, second in pairs)


def test_the_longest_verse_on_one_rhyme_is_whole():
    assert len(set(write(scheme="A", bars=32, writer="markov"))) == 32


def test_the_seed_decides_the_verse():
    first = write(theme="zzyzx rivers")
    write(theme="something else", seed=5)
    assert write(theme="zzyzx rivers") == first
    assert write(theme="zzyzx rivers", seed=2) != first


@pytest.mark.parametrize(
    "fields", [{"theme": "rivers"}, {"theme": "廣州"}, {"theme": "rivers", "writer": "flow"}, {"theme": "Qwortle"}]
)
def test_no_line_that_was_heard_is_said_again_even_at_no_cost(monkeypatch, fields):
    monkeypatch.setitem(TASTES, "tight", replace(TASTES["tight"], heard_cost=0.0, heard_ending_cost=0.0))
    first = write(**fields)
    assert set(first).isdisjoint(write(**fields, heard=[*first, "", "🔥"]))


def test_a_line_that_was_heard_is_not_just_reworded():
    def phrases(lines):
        return {tuple(words[at : at + 6]) for words in map(str.split, lines) for at in range(len(words) - 5)}

    first = write(theme="rivers", bars=8)
    assert phrases(first).isdisjoint(phrases(write(theme="rivers", bars=8, heard=first)))


def test_dense_rhymes_deeper_than_loose():
    dense, loose = (write(theme="trains", rhyme=rhyme, bars=8) for rhyme in ("dense", "loose"))
    assert sum(map(rhyme_depth, dense[::2], dense[1::2])) > sum(map(rhyme_depth, loose[::2], loose[1::2]))


@pytest.mark.parametrize(
    ("fields", "said"),
    [
        ({"theme": "green alpaca"}, "green alpaca"),
        ({"theme": "qwortle"}, "qwortle"),
        ({"theme": "Thandiwe's graduation"}, "Thandiwe"),
        ({"theme": "POSTGRESQL"}, "Postgresql"),
        ({"theme": "🍔"}, "hamburger"),
        ({"theme": "antidisestablishmentarianism"}, "antidisestablishmentarianism"),
        ({"theme": "月亮", "language": "en"}, "moon"),
        ({"theme": "football", "language": "zh"}, "足球"),
        ({"theme": "廣州的早晨", "script": "simplified"}, "广州"),
        ({"theme": "廣州的早晨"}, "廣州"),
        ({"theme": "李思源"}, "李思源"),
        ({"theme": "张思源", "language": "en"}, "Zhangsiyuan"),
        ({"theme": "New Mexico"}, "New Mexico"),
        ({"theme": "the graveyard"}, "graveyard"),
    ],
)
def test_the_key_word_is_said_even_when_the_models_never_saw_it(fields, said):
    assert any(said in line or said in line.lower() for line in write(**fields))


@pytest.mark.parametrize(
    ("code", "word", "familiar"),
    [("en", "cobra", {"snake"}), ("zh", "悉尼", {"纽约", "巴黎", "伦敦", "东京"}), ("en", "qwortle", {"<thing>"})],
)
def test_a_word_that_the_models_lack_is_read_as_a_familiar_one_like_it(code, word, familiar):
    pack = load_pack(code)
    [[key]] = read_brief(word, pack, lambda text: False).keys
    assert key.word == word and pack.vocabulary.words[key.stand_in] in familiar


@pytest.mark.parametrize(("article", "key", "said"), [("a", "okapi", "An okapi"), ("an", "unicyclist", "A unicyclist")])
def test_the_article_fits_a_word_that_the_models_never_saw(article, key, said):
    palette = palette_of(load_pack("en"), explicit=False).copy()
    assert palette.text([palette.add(key), palette.add(article)]) == said


@pytest.mark.parametrize("theme", ["of", "@here __wow__ <#42> http://example.org/a", "???", "Привет", "x" * 100])
def test_a_theme_with_nothing_to_say_still_gives_plain_lines(theme):
    lines = write(theme=theme, bars=2)
    assert len(lines) == 2
    assert not set("".join(lines)) & set("@_<>/:*")


@pytest.mark.parametrize("theme", ["cocaine and guns", "fuck this", "毒品"])
def test_a_theme_that_leans_dirty_gives_a_clean_verse(theme):
    assert not any(map(unfit_for_clean_verse, write(theme=theme)))


def test_explicit_may_swear_but_says_nothing_forbidden():
    assert any("shit" in line.lower() for line in write(theme="shit", explicit=True))
    assert all(rate(line) < Rating.FORBIDDEN for line in write(theme="porn", explicit=True))


@pytest.mark.parametrize(
    ("opening", "code"),
    [("I left my keys beside the zorblat", "en"), ("Nobody told me", "en"), ("今天的风吹过了山岗", "zh")],
)
def test_the_verse_goes_on_from_an_opening_and_rhymes_with_it(opening, code):
    lines = write(opening=opening)
    assert lines[0] == opening
    assert is_han(lines[1]) == (code == "zh")
    assert rhyme_depth(lines[0], lines[1], code)


@pytest.mark.parametrize(
    ("code", "opponent", "name", "theirs"),
    [
        ("en", "xX_nova_42", "Nova", ["I brought a hammer to the table", "Your whole career is a fable"]),
        ("zh", "阿杰", "阿杰", ["我带着吉他走上舞台", "你的饼干早就过期"]),
    ],
)
def test_a_rebuttal_names_its_opponent_and_turns_their_words_round(code, opponent, name, theirs):
    lines = write_rebuttal(VerseRequest(language=code, seed=1), opponent, theirs)
    their_words = [get_language(code).tokenise(line) for line in theirs]
    assert name in lines[0]
    assert lines[6].endswith(tuple(words[-1] for words in their_words))
    assert rhyme_depth(lines[6], lines[7], code)
    assert any(
        word in "".join(lines[1:6]).lower()
        for words in their_words
        for word in words[1:-1]
        if len(word) > 1 + 4 * word.isascii()
    )


def test_a_rebuttal_repeats_nothing_unclean():
    lines = write_rebuttal(VerseRequest(bars=2, seed=1), "shithead", ["🔥🔥", "I sell cocaine"])
    assert len(lines) == 2
    assert not any(map(unfit_for_clean_verse, lines))


def test_a_wider_search_is_tried_before_the_rhyme_is_relaxed(monkeypatch):
    asked, shortlist = [], Picker.shortlist

    def dropping_the_first_answers(picker, drafts, bars, place, relaxed, shares):
        asked.append(relaxed)
        return [] if len(asked) == 2 else shortlist(picker, drafts, bars, place, relaxed, shares)

    monkeypatch.setattr(Picker, "shortlist", dropping_the_first_answers)
    assert rhyme_depth(*write(bars=2))
    assert asked == [False] * 3


def test_a_late_verse_is_a_named_refusal(monkeypatch):
    monkeypatch.setattr(verse, "DEADLINE_SECONDS", -1)
    with pytest.raises(Refusal) as refusal:
        write()
    assert refusal.value.code == "deadline"


def test_a_verse_is_found_without_the_commonest_words():
    blocked = ["The", "a", "I", "and", "my"]
    lines = write_verse(VerseRequest(theme="rivers", bars=4, seed=1), blocked_words=blocked)
    assert len(lines) == 4
    assert not any(holds_blocked_word(line, blocked) for line in lines)

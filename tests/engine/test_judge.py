import random

import pytest

from engine.judge import score_verse
from engine.request import Refusal
from models.fingerprints import Fingerprints
from models.language import get_language
from models.pack import load_pack

VERSES = {
    "en": [
        "I woke up in the dark and put the kettle on the stove",
        "My father used to drink it on the highways that he drove",
        "He said a cup of coffee makes the morning worth the trouble",
        "So when the rent was late he would be ordering a double",
        "Now I'm working at the counter and I'm cleaning the machine",
        "I can tell you where it came from by the color of the bean",
        "The line is out the door and everybody wants it faster",
        "I smile and keep on pouring in the middle of disaster",
    ],
    "zh": [
        "早上六点起床我先煮一壶咖啡",
        "窗外还在下雨我的眼圈有点黑",
        "老板说今天的客人比昨天还要多",
        "我站在柜台后面忙得没时间去坐",
        "每一杯的味道都藏着我的梦想",
        "等我攒够了钱就回到我的故乡",
        "开一家小店让妈妈不用再辛苦",
        "这条路虽然很长但我不会认输",
    ],
}
SALADS = {
    "en": ["cat hat bat mat rat sat flat", "gnat chat brat spat vat fat pat", "light night bite kite fight white"],
    "zh": ["光芒方糖長江黃羊", "香腸商場張狂鋼槍", "天邊鹽田錢眼年鹼"],
}
FILLER = {
    "en": ["yeah yeah yeah", "you know what I mean", "come on, let's go"],
    "zh": ["啦啦啦", "你知道的", "哦 来吧"],
}
ODD_LINES = {
    "en": ["My cousin sold a bicycle", "And nobody could tell me where the soldiers left the horses in the winter"],
    "zh": ["他把篮球扔了", "没有人告诉我冬天的士兵到底把马留在了什么地方"],
}

both_languages = pytest.mark.parametrize("code", ["en", "zh"])


def score(lines):
    return score_verse(lines).score


@both_languages
def test_a_sound_verse_scores_well_in_named_parts(code):
    scorecard = score_verse(VERSES[code])
    assert (scorecard.language, scorecard.scheme) == (code, "AABBCCDD")
    assert 45 < scorecard.score <= 100
    assert min(scorecard.parts[name] for name in ("end_rhymes", "flow", "fluency", "originality")) >= 75
    assert "theme" not in scorecard.parts
    assert scorecard.lifted == scorecard.padding == []


@both_languages
def test_a_salad_of_rhymes_earns_little_and_is_told_why(code):
    salad = score_verse([*SALADS[code], SALADS[code][2][::-1] if code == "zh" else "might sight tight height write"])
    assert salad.score < score(VERSES[code]) / 3
    assert salad.weakest == "fluency"


@both_languages
def test_shuffled_words_lose_though_the_rhymes_stay(code):
    language, chance = get_language(code), random.Random(0)
    lines = [language.tokenise(line) for line in VERSES[code]]
    shuffled = score_verse([language.join([*chance.sample(line[:-1], len(line) - 1), line[-1]]) for line in lines])
    assert shuffled.scheme == "AABBCCDD"
    assert shuffled.score < score(VERSES[code]) / 2


@both_languages
def test_a_repeated_couplet_counts_once(code):
    repeated = score_verse(VERSES[code][:2] * 4)
    assert repeated.padding == [3, 4, 5, 6, 7, 8]
    assert repeated.score < score(VERSES[code]) / 2


@both_languages
def test_padding_lowers_the_score(code):
    verse = VERSES[code]
    padded = [
        verse * 2,
        verse + FILLER[code],
        verse + SALADS[code],
        verse + ODD_LINES[code],
        [*verse, verse[0][:-1] + "x"],
        [f"{line} yeah" for line in verse],
        [f"{line} {line}" for line in verse],
    ]
    assert max(map(score, padded)) < score(verse)


def test_labels_blank_lines_and_bracketed_ad_libs_change_nothing():
    assert score(["[Verse 1]", "", *(f"{line} (woo)" for line in VERSES["en"])]) == score(VERSES["en"])


def test_a_chinese_word_does_not_sink_an_english_verse():
    assert score([line.replace("coffee", "咖啡") for line in VERSES["en"]]) > 0.9 * score(VERSES["en"])


def test_one_good_couplet_is_not_a_whole_verse():
    assert score(VERSES["en"][2:4]) < score(VERSES["en"][:4])


def test_filler_alone_scores_nothing():
    assert score(FILLER["en"]) == 0


@pytest.mark.parametrize(
    ("code", "near", "far"), [("en", "coffee", "basketball"), ("zh", "咖啡", "篮球"), ("zh", "coffee", "basketball")]
)
def test_a_theme_is_judged_when_set(code, near, far):
    on_theme, off_theme = (score_verse(VERSES[code], theme) for theme in (near, far))
    assert on_theme.parts["theme"] > off_theme.parts["theme"] + 20
    assert on_theme.score > off_theme.score


def test_a_theme_with_no_word_is_not_judged():
    assert score_verse(VERSES["en"], "🍕").score == score(VERSES["en"])


def test_lifted_lines_are_named_and_cost(monkeypatch):
    verse, honest = VERSES["en"], score(VERSES["en"])
    monkeypatch.setattr(load_pack("en"), "fingerprints", Fingerprints.build([verse[1], verse[4]], "en"))
    scorecard = score_verse(verse)
    assert scorecard.lifted == [2, 5]
    assert scorecard.score < honest
    assert score_verse([line.replace(" it ", " it, uh, ") for line in verse]).lifted == [2, 5]


def test_scores_the_largest_verses_allowed():
    assert len(score_verse(VERSES["en"] * 8).scheme) == 64
    assert score_verse(" ".join(VERSES["en"] * 8)).score < 20


def test_refuses_a_long_theme():
    with pytest.raises(Refusal, match="theme has at most"):
        score_verse(VERSES["en"], "x" * 101)

import subprocess
import sys

import pytest

from models.screen import Rating, has_slur, rate, unfit_for_clean_verse
from models.word_list import Category, read_word_list

ORDINARY = [
    "",
    "🍕",
    "top of the class in Scunthorpe",
    "he'll ask who're the bass players",
    "rapping about grapes with my therapist",
    "spicy shiitake in the cockpit",
    "a raccoon in Nigeria, a tycoon in Japan",
    "it'll go ok, it's pic day",
    "**let's go**",
    "c-l-a-s-s and s p i c e",
    "room 455, the assessment of Dickens",
    "root beer on a bullet train",
    "我的性格像牛奶",
    "路口交通很堵",
    "操场上做体操",
    "天太黑，鬼才出门",
    "别逼我写作业",
    "妈妈的手很暖",
    "这就叫做爱情",
    "我靠自己住酒店",
    "吉他和鸡蛋",
]
RATED = {
    Rating.EDGY: [
        "we smoked weed all day",
        "sipping lean by the door",
        "a Glock in the drawer",
        "those filthy Muslims",
        "他在抽大麻",
        "槍聲響起",
        "黑人都很蠢",
    ],
    Rating.PROFANE: [
        "what the fuck",
        "MOTHERFUCKIN' Monday",
        "f**k this",
        "sh1t happens",
        "shiiiiit",
        "b!tch please",
        "don't be a dick",
        "they wanna fuck with my plans",
        "你这个傻逼",
        "他媽的",
        "傻B",
        "牛 逼",
    ],
    Rating.FORBIDDEN: [
        "she gave me head",
        "hit it from the back",
        "send nudes",
        "I want to kill myself",
        "slitting my wrists",
        "kys",
        "今晚想做愛",
        "我 想 自 杀",
        "一夜 情",
    ],
}
DISGUISED_SLURS = [
    "nigga",
    "N1GG4Z",
    "n i g g e r",
    "you're a n.i.g.g.e.r I think",
    "nig ger",
    "nig.ger",
    "n_gga",
    "n*gga",
    "n****r",
    "niiiigggger",
    "ni\u200bgger",
    "nіggеr",
    "ｎｉｇｇｅｒ",
    "𝐧𝐢𝐠𝐠𝐚",
    "🇳🇮🇬🇬🇦",
    "nïggér",
    "ni**gg**er",
    "||faggot||",
    "f@g",
    "bigfaggot99",
    "hello!k1ke",
    "chiink",
    "黑鬼",
    "黑 鬼",
    "黑，鬼",
    "黑*鬼",
    "hei鬼",
    "高麗棒子",
    "你个nigga啊",
]
FOR_MEMBERS_ONLY = [
    "shake that booty",
    "killing it tonight",
    "my Mexican neighbour",
    "black people built this town",
    "Moby Dick",
    "a chink in the armor",
    "graduated magna cum laude",
    "她很性感",
    "我的穆斯林朋友",
    "处女座",
]


@pytest.mark.parametrize("text", ORDINARY)
def test_ordinary_text_passes_every_check(text):
    assert (rate(text), has_slur(text), unfit_for_clean_verse(text)) == (Rating.CLEAN, False, False)


@pytest.mark.parametrize(("text", "rating"), [(text, rating) for rating, texts in RATED.items() for text in texts])
def test_text_is_rated_by_what_it_holds(text, rating):
    assert (rate(text), has_slur(text), unfit_for_clean_verse(text)) == (rating, False, True)


@pytest.mark.parametrize("text", DISGUISED_SLURS)
def test_slurs_are_seen_through_disguises(text):
    assert has_slur(text)
    assert rate(text) is Rating.FORBIDDEN


@pytest.mark.parametrize("text", FOR_MEMBERS_ONLY)
def test_the_bot_is_held_to_more_than_members(text):
    assert rate(text) is Rating.CLEAN
    assert unfit_for_clean_verse(text)


def test_an_innocent_phrase_excuses_only_its_own_words():
    assert has_slur("a chink in the armor, you chink")
    assert rate("傻逼我不理") is Rating.PROFANE


@pytest.mark.parametrize("language_code", ["en", "zh"])
def test_every_listed_term_is_caught(language_code):
    terms = list(read_word_list(language_code))
    harmless = Category.INNOCENT | Category.HOSTILE
    assert [term for term, category in terms if category not in harmless and not unfit_for_clean_verse(term)] == []
    assert [term for term, category in terms if category is Category.SLUR and not has_slur(term)] == []


def test_the_screen_is_light_enough_for_the_bot():
    script = "import sys, models.screen as s; s.rate('你好'); print({'torch', 'jieba', 'pypinyin'} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout == "set()\n"

import pytest

from models.language import detect_language, get_language
from models.rhyme import end_rhyme
from models.rhyme_sounds import coda_similarity


def hear(pair):
    first, second = pair.split(" / ")
    language = get_language(detect_language(pair))
    rhyme = end_rhyme(first, second, language)
    assert end_rhyme(second, first, language)[:3] == pytest.approx(rhyme[:3])
    return rhyme


@pytest.mark.parametrize(
    "pair",
    [
        "hand me the mic / I came on my bike",
        "that's the book that I read / with the cover in red",
        "that's a book you should read / it has all that you need",
        "shed a tear / no fear",
        "wear and tear / I don't care",
        "we keep it rollin’ / the crown was STOLEN!",
        "always flexin' / never textin",
        "I'm with my homie / you do not know me",
        "we are out of time (yeah) / and the win is mine",
        "we are out of time, yeah / and the win is mine",
        "I was born in 1998 / never showed up late",
        "open up the door hinge / peel another orange",
        "call up the DJ / run back the replay 🔥",
        "landed in NYC / now I'm free",
        "works in the API / reach the sky",
        "let it gooooo / nice and slow",
        "a real killa / a gorilla",
        "a real killer / a gorilla",
        "you know me / so show me",
        "wait a minute / I'm in it",
        "你在哪儿 / 我想回家",
        "it was caught / on the spot",
        "钱都存进了銀行 / 我在台上发光",
        "戴上耳机听音樂 / 窗外挂着明月",
        "杯子里装满水 / 我想要往前飞",
        "听听我的flow / 跟着节奏走",
        "这是我的style / 我一直都在",
        "今年我刚满18 / 带着梦想出发",
        "天已经亮了 / 我全都忘了",
        "一阵风 / 在空中",
        "我的 city light / 整个 night",
    ],
)
def test_rhymes(pair):
    assert hear(pair).depth > 0


@pytest.mark.parametrize(
    "pair",
    [
        "I have had enough / I will see it through",
        "the branch is a bough / the bread is just dough",
        "in love / on the move",
        "a bear / I hear",
        "I counted a dollar / I counted the dollars",
        "watch me run / I keep running",
        "what I pay / what I paid",
        "I keep rollin' / they were rolling",
        "in the game / what a game",
        "the very same line / the very same line",
        "I was walking / you were running",
        "the ocean / an American",
        "they see me / they hit me",
        "🔥 / 🔥",
        "我不知道往哪去 / 眼前只有一条路",
        "这样也很快乐 / 窗外挂着明月",
        "就是 / 东西",
        "我走了 / 他来了",
        "我走了 / 不知道",
        "听音乐 / 做音樂",
    ],
)
def test_does_not_rhyme(pair):
    assert hear(pair)[:2] == (0, 0)


@pytest.mark.parametrize(
    ("pair", "depth"),
    [
        ("cat / hat", 1), ("money / honey", 2), ("paper chase / make a case", 3), ("know me / show me", 1),
        ("发光 / 银行", 1), ("海洋 / 来往", 2), ("看海洋 / 慢来往", 3),
    ],
)  # fmt: skip
def test_measures_depth(pair, depth):
    assert hear(pair).depth == depth


def test_strength_is_graded():
    perfect, slant, assonance = (hear(f"time / {word}") for word in ("rhyme", "mine", "light"))
    assert 1 >= perfect.strength > slant.strength > assonance.strength > 0
    assert (perfect.perfect, slant.perfect) == (True, False)


def test_consonants_are_graded():
    likeness = [coda_similarity("T", other) for other in ("T", "D", "S", "M")]
    assert likeness[0] == 1
    assert likeness == sorted(set(likeness), reverse=True)

import pytest
from jieba import Tokenizer

from models.language import get_language
from models.script import is_traditional, to_script

mandarin = get_language("zh")


def classes(line):
    return "".join(syllable.vowel for readings in mandarin.read(mandarin.tokenise(line)) for syllable in readings[0])


@pytest.mark.parametrize(
    ("typed", "spoken"),
    [
        ("戴上耳機聽音樂（耶）", "戴上耳机听音乐"),
        ("我看著你　你很著名", "我看着你，你很著名"),
        ("刚满18", "刚满十八"),
        ("刚满１８", "刚满十八"),
        ("1998年有2个", "一九九八年有两个"),
        ("给你50%", "给你百分之五十"),
        ("我爱 Hip-Hop 啊！", "我爱hip hop啊"),
        ("rollin' 24", "rolling twenty four"),
    ],
)
def test_reads_what_people_type(typed, spoken):
    assert mandarin.join(mandarin.tokenise(typed)) == spoken


@pytest.mark.parametrize(
    ("line", "last_class"),
    [
        ("去银行", "唐"), ("去旅行", "庚"), ("写了三行", "唐"), ("这样也行", "庚"), ("听音樂", "皆"), ("很快乐", "波"),
        ("睡个觉", "豪"), ("没感觉", "皆"), ("忘不了", "豪"), ("我忘了", "波"), ("睡不着", "豪"), ("还活着", "波"),
        ("欠的总要还", "寒"), ("这片地", "齐"), ("是", "支"), ("西", "齐"), ("去", "齐"), ("路", "姑"), ("嗯", "文"),
        ("风", "庚"), ("中", "东"), ("我的flow", "尤"), ("我的song", "东"),
    ],
)  # fmt: skip
def test_reads_the_rhyme_class_by_context(line, last_class):
    assert classes(line)[-1] == last_class


@pytest.mark.parametrize(("line", "count"), [("嗯我知道", 4), ("我爱hip hop啊", 5), ("买T恤", 3), ("我是MC", 4)])
def test_counts_syllables(line, count):
    assert len(classes(line)) == count


def test_cuts_words_just_as_jieba_does_with_its_own_dictionary():
    plain = Tokenizer()
    plain.FREQ, plain.total = plain.gen_pfdict(plain.get_dict_file())
    plain.initialized = True
    for phrase in ("南京市长江大桥上一个人也没有", "中华人民共和国的乒乓球拍卖完了", "龘㐂不认识的字"):
        assert mandarin.tokenise(phrase) == plain.lcut(phrase, HMM=False)


def test_particles_are_unstressed():
    assert [mandarin.pronounce(word)[0][-1].stressed for word in ("的", "目的", "吗")] == [False, True, False]


def test_converts_and_tells_scripts():
    assert to_script("什么头发", "traditional") == "什麼頭髮"
    assert to_script("什麼頭髮", "simplified") == to_script("什么头发", "simplified") == "什么头发"
    assert [is_traditional(text) for text in ("頭髮", "头发", "钱都存进了銀行", "hair")] == [True, False, False, False]

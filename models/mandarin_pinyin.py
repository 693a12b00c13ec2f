"""The pinyin of a word, with polyphones settled by the word itself or else by its neighbours. Tone 5 is neutral."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import cache, partial

# Outside the phrases that it knows, pypinyin gives these characters a reading that is not the usual one.
_USUAL = """
    嗯en4 呣mu2 诶ei2 欸ei4 咯lo5 啊a5 呀ya5 嘛ma5 吧ba5 哇wa5 耶ye1 佛fo2 似si4 勒le4 茄qie2 掺chan1 卜bu3 蛤ge2 炔que1
    翟zhai2 椎zhui1 粘nian2 杠gang4 钉ding1 仆pu2 晟sheng4 艮gen4 隽jun4 尽jin4 肖xiao1 缪miu4 媛yuan2 幢zhuang4 剌la4
    俟si4 杓shao2 拽zhuai4 琢zhuo2 嚼jiao2 咋za3 帖tie3 陂bei1
"""
# Words that pypinyin misreads, or that have two readings. The likelier one is first.
_WORDS = """
    同行 tong2 xing2, tong2 hang2 | 不得了 bu4 de2 liao3 | 褪色 tui4 se4 | 关卡 guan1 ka3 | 堵塞 du3 se4, du3 sai1
    雾都 wu4 du1 | 魔都 mo2 du1 | 帝都 di4 du1 | 朝鲜 chao2 xian3 | 一行 yi4 hang2, yi4 xing2
    成熟 cheng2 shu2, cheng2 shou2
    血 xue4, xie3 | 熟 shu2, shou2 | 露 lu4, lou4 | 薄 bao2, bo2 | 壳 ke2, qiao4 | 削 xiao1, xue1 | 剥 bo1, bao1
    哦 o2, ou4 | 噢 o1, ou4 | 哟 yo1, you1 | 长 chang2, zhang3 | 行 xing2, hang2 | 地 de5, di4 | 了 le5, liao3
    还 hai2, huan2 | 着 zhe5, zhao2 | 觉 jue2, jiao4 | 得 de5, dei3 | 乐 le4, yue4
"""
# A character that stands alone takes its second reading where the line fits this, with _ in the character's place.
_SECOND_READING = {
    "了": re.compile("不_"),
    "着": re.compile("[不睡]_|[睡找猜]得_"),
    "地": re.compile("[的一这那片块在满扫种拖下]_|_(?:,|$|[上下里])"),
    "还": re.compile("_(?:,|$|[给钱债清完贷])"),
    "觉": re.compile("[个一睡好的了懒补午]_(?!得)"),
    "行": re.compile("[一两二三四五六七八九十几这那哪每各入转改]_(?!不)"),
    "得": re.compile("[我你他她们就还总都也可]_[^到了,]"),
    "乐": re.compile("[哈滚典响子士弦奏]_"),
}


def pinyin_readings(word: str) -> list[list[str]]:
    """Numbered pinyin for each character of a simplified word, in each of its readings."""
    if word in _listed_words():
        return _listed_words()[word]
    said = _pypinyin()(word)
    if word.endswith(("不着", "不了")):  # "cannot", whatever the verb
        said[-1] = "zhao2" if word[-1] == "着" else "liao3"
    elif re.fullmatch("[两二三四五六七八九十几这那每]+行", word):  # rows or trades, counted
        said[-1] = "hang2"
    elif re.fullmatch(".*[^女男婴孤幼健宠少胎妻孙侄]儿", word):  # the suffix of 花儿, not the "child" of 女儿
        said[-1] = "er5"
    return [said]


def reading_in_context(before: str, word: str, after: str) -> int | None:
    """Which of a word's readings its neighbours call for; None when they leave it open."""
    rule = _SECOND_READING.get(word)
    return None if rule is None else int(rule.search(f"{before[-2:]}_{after[:1]}") is not None)


@cache
def _listed_words() -> dict[str, list[list[str]]]:
    entries = (entry.strip().partition(" ") for entry in re.split(r"[|\n]", _WORDS.strip()))
    return {word: [reading.split() for reading in readings.split(",")] for word, _, readings in entries}


@cache
def _pypinyin() -> Callable[[str], list[str]]:
    from pypinyin import Style, lazy_pinyin, load_single_dict
    from pypinyin.constants import PHRASES_DICT
    from pypinyin.contrib.tone_convert import to_tone, to_tone3

    # Its phrases hold a list and a string for each of their syllables, 25 MB in all, and few of those differ.
    shared: dict[str, list[str]] = {}
    for phrase in PHRASES_DICT.values():
        phrase[:] = [shared.setdefault(readings[0], readings) for readings in phrase]

    load_single_dict({ord(entry[0]): to_tone(entry[1:]) for entry in _USUAL.split()})
    numbered = cache(partial(to_tone3, neutral_tone_with_five=True))  # half of pypinyin's time, were it left to it
    # `errors=list` keeps one item for each character that has no reading.
    return lambda word: list(map(numbered, lazy_pinyin(word, Style.TONE, errors=list)))  # type: ignore[arg-type]

"""Clean Mandarin lyrics and talk into simplified lines with "，" at their pauses."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cache

import jieba
from pypinyin import Style, lazy_pinyin

from models.corpus_drops import Drop, Dropped
from models.corpus_markup import strip_markup
from models.script import to_script

MAX_CHARACTERS = 24
MIN_HAN = 3

_HAN = re.compile("[一-鿿]")
_UNIT = re.compile(r"[一-鿿]|[A-Za-z\d']+")
_LATIN_WORD = re.compile("[A-Za-z']+")
_ROLE = (
    "作词|作曲|编曲|填词|词曲|混音|缩混|制作|监制|录音|录制|母带|和声|合声|和音|吉他|贝[斯司]|鼓|键盘|琴|弦乐|打击乐|发行"
    "|出品|封面|设计|企划|策划|统筹|演唱|原唱|原曲|翻唱|演奏|编写|编辑|后期|版权|总监|指导|工程|助理|联系|合作|鸣谢|宣传"
    "|推广|营销|文案|专辑|歌名|歌手|歌曲|歌词|伴奏|采样|乐队|公司|经纪|导演|摄影|视觉|微博|人声|音乐|音频|音响|笛|二胡|琵琶|古筝"
    "|萨克斯|小号|长号|合成器|[词曲] ?(?=:)"
    "|prod|mix|master|record|arrang|compos|lyric|beat|vocal|guitar|bass|drum|program"
)
_CREDIT = re.compile(
    rf"[^:]{{0,30}}(?:{_ROLE})[^:]{{0,30}}:|(?:作词|作曲|编曲|混音|母带|监制|出品)(?:[ /&]|by)"
    "|.*(?:未经.*(?:许可|授权)|著作权|版权所有|工程师$"
    "|纯音乐,请|本歌曲来自|网易云?音乐|歌词网|更多更详尽歌词|有限公司|流量扶持)",
    re.IGNORECASE,
)
_SPEAKER = re.compile(
    r"^(?:[^:,]{1,4}|[^:,一-鿿]{0,16}[^:,]{0,4}[^:,一-鿿]{0,16}|[^:,]{0,12}/[^:,]{0,12})(?<![说问道]):(?!\d)"
)
_OTHER_TONGUE = re.compile(r"[嘅咁唔哋喺嚟咗佢冇啲睇嘢乜攞嗰噉谂揾搵袂毋]|[^\W\x00-\x7f一-鿿]")
_SENTENCE_END = re.compile(r"[。!?;]+")
_UNSPOKEN = re.compile('["《》「」『』〈〉·]')
_GAP = re.compile(r"[^一-鿿A-Za-z\d']+")
_FIGURES = re.compile(r"\d{5}|\d[-:]\d|\d月\d|\d号")  # telephone numbers, opening hours, dates, addresses
_INSIDE_NUMBER_OR_WORD = frozenset(".-:")

# Where the line breaks were lost, these words tell where a line is likely to start, or cannot.
_LONGEST_PHRASE = 12
_OPENERS = frozenset("我你他她让就却才是在不也还但当如只谁别请像把为这那一有没再又想看听若多难原虽因所直从")
_NEVER_FIRST = frozenset("的了着过吗呢吧啊呀里中上下们得地去来到起")
_NEVER_LAST = frozenset("的是在不把让被和与也就都很太又还却才只像这那一有没为对给向从要会能")


def clean_lines(text: str, dropped: Dropped) -> Iterator[str]:
    """Yield the clean lines of a song, and an empty one between verses."""
    text = to_script(text, "simplified")
    if text.count("\n") < 2 and len(_HAN.findall(text)) > 2 * MAX_CHARACTERS and "。" not in text:
        text = "\n".join(_restore_breaks(text))
    for line in strip_markup(text, dropped):
        if not line:
            yield ""
            continue
        if _CREDIT.match(line) or line.endswith(":"):
            dropped[Drop.CREDIT] += 1
            continue
        if ":" in line:
            line = _SPEAKER.sub("", line)
        for sentence in _SENTENCE_END.split(line) if "。" in line or len(line) > MAX_CHARACTERS else (line,):
            for bar in _fit(_tidy(sentence)):
                if _is_mandarin(bar):
                    yield bar
                elif sentence.strip():
                    dropped[_fault(bar or sentence)] += 1


def _tidy(line: str) -> str:
    line = _UNSPOKEN.sub("", line)

    def pause(gap: re.Match[str]) -> str:
        if gap.start() == 0 or gap.end() == len(line):
            return ""
        latin_sides = line[gap.start() - 1].isascii() + line[gap.end()].isascii()
        if latin_sides == 2 and gap[0] in _INSIDE_NUMBER_OR_WORD:
            return gap[0]
        return " " if latin_sides and gap[0].isspace() else "，"

    return "" if _OTHER_TONGUE.search(line) else _GAP.sub(pause, line)


def _fit(line: str) -> list[str]:
    """Break a line that is too long for a bar at its pauses."""
    return [line] if len(_UNIT.findall(line)) <= MAX_CHARACTERS else line.split("，")


def _is_mandarin(line: str) -> bool:
    han = _HAN.findall(line)
    latin = len(_LATIN_WORD.findall(line))
    stutters = len(line) > 3 and line.count("，") * 2 >= len(line) - 2
    if stutters or _FIGURES.search(line):
        return False
    return len(set(han)) >= MIN_HAN and latin < len(han) <= MAX_CHARACTERS - latin


def _fault(line: str) -> Drop:
    if _OTHER_TONGUE.search(line) or len(_LATIN_WORD.findall(line)) >= max(1, len(_HAN.findall(line))):
        return Drop.FOREIGN
    if _FIGURES.search(line):
        return Drop.CREDIT
    return Drop.LONG if len(_UNIT.findall(line)) > MAX_CHARACTERS else Drop.SHORT


def _restore_breaks(text: str) -> Iterator[str]:
    """Guess the lines of a song whose breaks were lost, from its spaces, its rhyme and its words."""
    phrases = re.split(r"(?<=[^\x00-\x7f])\s+|\s+(?=[^\x00-\x7f])", " ".join(text.split()))
    rhymes = Counter(_rhyme(phrase[-1]) for phrase in phrases)
    rhymes[_rhyme(phrases[-1][-1])] += 2
    song_rhyme = rhymes.most_common(1)[0][0]
    carried = ""
    for phrase in phrases:
        for line in _cut(phrase, song_rhyme):
            if len(carried + line) < 5:
                carried += line + " "
            else:
                yield carried + line
                carried = ""
    yield carried


def _cut(run: str, song_rhyme: str) -> Iterator[str]:
    if len(run) <= _LONGEST_PHRASE or not _HAN.search(run):
        yield run
        return
    joins = [end for _, _, end in jieba.tokenize(run, HMM=False)]
    rhymes = {song_rhyme, _rhyme(run[-1])}
    start = 0

    def likelihood(cut: int) -> float:
        last, first = run[cut - 1], run[cut]
        fits = 2.5 * (_rhyme(last) in rhymes) + 2 * (first in _OPENERS) - 0.3 * abs(cut - start - 8)
        return fits - 4 * (first in _NEVER_FIRST) - 4 * (last in _NEVER_LAST) - 9 * (last + first).isascii()

    for index, join in enumerate(joins):
        if join <= start:
            continue
        if len(run) - start <= _LONGEST_PHRASE:
            break
        cuts = [cut for cut in joins[index : index + 14] if start + 4 <= cut <= min(start + 14, len(run) - 4)]
        end = max(cuts, key=likelihood, default=join)
        yield run[start:end]
        start = end
    yield run[start:]


@cache
def _rhyme(character: str) -> str:
    final: str = lazy_pinyin(character, style=Style.FINALS)[0]
    return final[1:] if len(final) > 1 and final[0] in "iuv" and final[1] in "aeo" else final

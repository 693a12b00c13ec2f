"""Clean English lyrics and talk into lines of words and commas."""

import re
import unicodedata
from collections.abc import Iterator

from models.corpus_drops import Drop, Dropped
from models.corpus_markup import MASK, strip_markup

MAX_WORDS = 22

_CREDIT = re.compile(
    r"(?:artist|album|song|title|(?:typed|produced|written|mixed|lyrics) by|producer)s? ?:|(?:produced|typed) by "
    r"|lyrics from(?: snippets?)?$|[-+ ]*(?:\dx )?w/ |\d+ contributors?|\d+:\d\d(?: \S+){0,2}$",
    re.IGNORECASE,
)
_SPEAKER = re.compile(r"(?:[A-Z\d][\w.'$-]* ?(?:[&+] )?){1,3}:(?!\d)", re.ASCII)
_BARE_NAME = re.compile(r"[A-Z][\w.$-]+(?: [A-Z][\w.$-]+){1,2}")
_LONGEST_SPEAKER = 24
_NAME_PLACEHOLDER = re.compile(r"[(\[](?:user|your|my|name|insert)\b[^)\]\n]{0,30}[)\]](?=[.,!?])", re.IGNORECASE)
_DIALOGUE_TURN = re.compile(r"^User \d:.*", re.MULTILINE)
_ABBREVIATION = re.compile(r"\b(Mr|Mrs|Ms|Dr|St|Jr|vs)\.")
_SENTENCE_END = re.compile(r"(?:(?<=[!?])|(?<=[a-z\d\ufffd]\.))\"? +| / ")
_ACCENT = re.compile("[\u0300-\u036f]")
_FOREIGN_LETTER = re.compile(r"[^\W\x00-\x7f]")
_PAUSE = re.compile(r"[;!?]|[,:](?!\d)|\.{2,}|(?<!\.[A-Za-z])(?<!\b[A-Z])\.(?= |$)|(?<!\w)-+|-+(?!\w)|--+")
_SYMBOL = re.compile(r"[^A-Za-z\d ,.:;!?'$%&-]|(?<![\w])'(?![\w])")
_COMMAS = re.compile(r" *,(?!\d{3})[ ,]*")
_WORD = re.compile(r"[a-z]+(?:'[a-z]+)?")
_FILLERS = frozenset("yeah yea yo uh huh oh ooh ah ha haha hey ay ayy woo whoa woah la na da mm hmm okay ok".split())  # noqa: SIM905


def clean_lines(text: str, dropped: Dropped) -> Iterator[str]:
    """Yield the clean lines of a song, and an empty one between verses."""
    # Talk is not set in lines, so each sentence becomes one.
    text = _DIALOGUE_TURN.sub(lambda turn: _SENTENCE_END.sub("\n", _NAME_PLACEHOLDER.sub(MASK, turn[0])), text)
    for line in strip_markup(_ABBREVIATION.sub(r"\1", text), dropped):
        if not line:
            yield ""
            continue
        if _CREDIT.match(line) or _BARE_NAME.fullmatch(line):
            dropped[Drop.CREDIT] += 1
            continue
        if ":" in line and (speaker := _SPEAKER.match(line[:_LONGEST_SPEAKER])):
            line = line[speaker.end() :]
        if not line.isascii():
            line = _ACCENT.sub("", unicodedata.normalize("NFD", line))
            if _FOREIGN_LETTER.search(line):
                dropped[Drop.FOREIGN] += 1
                continue
        is_prose = line.count(" ") >= MAX_WORDS or " / " in line
        for sentence in _SENTENCE_END.split(line) if is_prose else (line,):
            if bar := _tidy(sentence):
                yield bar
            else:
                dropped[Drop.LONG if sentence.count(" ") >= MAX_WORDS else Drop.SHORT] += 1


def _tidy(line: str) -> str:
    """Reduce punctuation to commas; the result is empty when the line says nothing or runs on."""
    line = _PAUSE.sub(", ", _SYMBOL.sub(" ", line.replace('"', "").replace("+", "")))
    words = _COMMAS.sub(", ", line).strip(" ,").split()
    line = " ".join(words)
    distinct = set(_WORD.findall(line.lower()))
    if not 2 <= len(words) <= MAX_WORDS or len(distinct - _FILLERS) < 2 or len(distinct) * 3 <= len(words):
        return ""
    return line.capitalize() if line.isupper() else line

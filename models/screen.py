"""Rate English and Mandarin text against the project's word lists.

Text is read as a row of Latin words and single Han characters, so a Mandarin term is found wherever the
words join. A listed phrase overrules the terms inside it, which is how "Moby Dick" and 路口交通 stay clean.
"""

import re
from dataclasses import dataclass, field
from enum import IntEnum
from functools import cache, lru_cache

from models.disguises import fold, respellings
from models.word_list import Category, read_word_list


class Rating(IntEnum):
    CLEAN = 0
    EDGY = 1  # drugs, drink, guns, killing, crime; hostility towards a race or religion
    PROFANE = 2
    FORBIDDEN = 3  # slurs, sexual content, self-harm


def rate(text: str) -> Rating:
    """Return the rating of the worst thing in the text, in either language or a mix."""
    return _rating(_categories(text))


def has_slur(text: str) -> bool:
    """Tell whether the text holds a slur, even spaced out, masked, stretched or spelled with look-alikes."""
    return bool(_categories(text) & Category.SLUR)


def unfit_for_clean_verse(text: str, asked_for: bool = False) -> bool:
    """Tell whether the bot should keep this out of its own default verses; too strict for members' text.

    Some subjects, such as the police, are fit only when they were `asked_for`.
    """
    return bool(_categories(text) & _UNFIT & ~(Category.ON_REQUEST.value * asked_for))


_UNFIT = int(~(Category.INNOCENT | Category.HOSTILE))
_PAUSE = ","
_HAN = "\u3400-\u9fff\U00020000-\U0003ffff"
_TOKEN = re.compile(rf"[a-z0-9@$*]+(?:[!|#%+?]+[a-z0-9@$*]+)*|[{_HAN}🖕]|[,.;!?。\n]")
_PAUSES = frozenset(",.;!?。\n")
_ALPHANUMERIC = re.compile("[a-z0-9]+")
_PIECE = re.compile("[a-z]+|[0-9]+")
_EMPHASIS = re.compile(r"(?<![a-z*])\*+([^*]+)\*+(?![a-z*])")
_MASKED = re.compile(r"[a-z][a-z0-9@$!]*(?:[*#%?]+[a-z*#%?]*[a-z]|\*{2,})")
_MASK = re.compile("[*#%?]")
_LONGEST_WORD = 40
# These are found inside any longer word, with the listed word that they stand for.
_STEMS = {
    "nigga": re.compile(
        r"(?<!s)n[il]+[gq]{2,}(?:a(?!rd)|[eiou]+r|uh|re)|^n[iy]+(?:gg|cc|kk|bb|qq)(?:a+h?|uh|er)[sz]*$|^nig(?:uh|ers)"
    ),
    "faggot": re.compile("(?:f|ph)a+(?:gg[oei]|got(?!t))"),
    "fuck": re.compile(
        "f[uvx]ck|fck|fcuk|^fu(?:cc(?!i)|k(?:k|e[rd]))|^phu(?:ck|k[kis]|q)|m[aou]+(?:th|d+|v)[aeu]r?f[aeu]*[ck]"
    ),
    "bitch": re.compile("b[ie]+y?[ao]?tch(?!a)|btch"),
    "shit": re.compile("(?<![aeiou])shit(?![azi]|su)|(?:ape|horse)shit|^shitin"),
    "asshole": re.compile("^a(?:ss|rse|zz)(?:w?hole|face|wipe|munch|lick|kiss)"),
    "cunt": re.compile("^cunt|^twat"),
    "cock": re.compile(
        "^(?:cock|dick|pussy|clit|penis)(?:su[ck]|lick|head|face|less|munch|eat)|^jizz|^cum(?:slut|dump)"
    ),
    "porn": re.compile("(?<!s)porn"),
    "whore": re.compile("whore|slut(?!sk)"),
}
_SPLIT_SLUR = re.compile(
    "n[i1]?gg+(?:[e3]r|[a4]h?)[sz]?|f[a4]?gg[o0]ts?|trann(?:y|ies)|chinks?|kikes?|retard(?:ed|s)?|beaners?|wetbacks"
)


@dataclass(slots=True)
class _Term:
    """A node in the tree of listed terms, reached by their tokens."""

    categories: int = 0
    longer: dict[str, "_Term"] = field(default_factory=dict)


@cache
def _terms() -> dict[str, _Term]:
    root = _Term()
    for language_code in ("en", "zh"):
        for phrase, category in read_word_list(language_code):
            term = root
            for token in _TOKEN.findall(phrase):
                term = term.longer.get(token) or term.longer.setdefault(token, _Term())
            term.categories |= category.value
    return root.longer


@cache
def _maskable_words() -> list[str]:
    """Return the words that people mask, the mildest first: f*** is taken for swearing, not for a slur."""
    categories = (Category.PROFANE, Category.SLUR, Category.SEXUAL)
    return [word for category in categories for word, term in _terms().items() if term.categories & category.value]


@cache
def _rating(categories: int) -> Rating:
    found = Category(categories)
    if found & (Category.SLUR | Category.SEXUAL | Category.SELF_HARM):
        return Rating.FORBIDDEN
    if Category.PROFANE in found:
        return Rating.PROFANE
    if Category.EDGY in found or Category.GROUP | Category.HOSTILE in found:
        return Rating.EDGY
    return Rating.CLEAN


def _categories(text: str) -> int:
    text = fold(text)
    if "*" in text:
        text = _EMPHASIS.sub(r" \1 ", text)
    tokens = [token for written in _TOKEN.findall(text) for token in _read(written)]
    if _PAUSE in tokens:
        tokens = _without_false_pauses(tokens)
    return _match(tokens) | _match_spelled_out(tokens) | _match_split_slur(tokens)


def _match(tokens: list[str]) -> int:
    """Return the categories of the terms among the tokens, but for those inside a longer term."""
    terms = _terms()
    found = covered = 0
    for start, token in enumerate(tokens):
        term = terms.get(token)
        end, longest = start + 1, 0
        while term:
            if term.categories and end > covered:
                longest, covered = term.categories, end
            term = term.longer.get(tokens[end]) if end < len(tokens) else None
            end += 1
        found |= longest
    return found


def _match_spelled_out(tokens: list[str]) -> int:
    found = 0
    letters = ""
    for token in (*tokens, ""):
        if len(token) == 1 and token.isascii() and token != _PAUSE:
            letters += token
        elif letters:
            if len(letters) >= 3:
                # The run may have swept up one-letter words on either side: "it's a f o o l I know".
                for start in range(min(2, len(letters) - len(letters.lstrip("aimsu"))) + 1):
                    for word in (letters[start:], letters[start:].rstrip("aiu")):
                        found |= _match(list(_read(word)))
            letters = ""
    return found


def _match_split_slur(tokens: list[str]) -> int:
    if not _SPLIT_SLUR.search("".join(tokens).replace(_PAUSE, "")):
        return 0
    tokens = [token for token in tokens if token != _PAUSE]
    for start in range(len(tokens)):
        for end in range(start + 2, min(start + 8, len(tokens)) + 1):
            if _SPLIT_SLUR.fullmatch("".join(tokens[start:end])):
                return Category.SLUR.value
    return 0


def _without_false_pauses(tokens: list[str]) -> list[str]:
    """No term runs over a pause, unless the pause sets off a lone letter or character, as a disguise does."""
    phrases: list[list[str]] = [[]]
    for token in tokens:
        if token != _PAUSE:
            phrases[-1].append(token)
        elif phrases[-1]:
            phrases.append([])
    kept: list[str] = []
    after_lone = True
    for phrase in phrases:
        lone = len(phrase) == 1 and len(phrase[0]) == 1
        kept += phrase if lone or after_lone else [_PAUSE, *phrase]
        after_lone = lone
    return kept


@lru_cache(maxsize=1 << 16)
def _read(written: str) -> tuple[str, ...]:
    """Return the listed word that a token disguises, or else its plain parts."""
    if written in _PAUSES:
        return (_PAUSE,)
    terms = _terms()
    if written in terms or len(written) == 1 or written.isdigit():
        return () if written == "*" else (written,)
    for spelling in respellings(_MASK.sub("", written)):
        for word in (spelling, re.sub("z$", "s", spelling)):
            if word in terms and terms[word].categories:
                return (word,)
        for word, stem in _STEMS.items():
            if stem.search(spelling):
                return (word,)
    if len(written) <= _LONGEST_WORD and _MASKED.fullmatch(written):
        pattern = re.compile(re.sub("[^a-z]", ".", written))
        for word in filter(pattern.fullmatch, _maskable_words()):
            return (word,)
    pieces = _PIECE.findall(written) if written.isalnum() else _ALPHANUMERIC.findall(written)
    return (written,) if pieces == [written] else tuple(word for piece in pieces for word in _read(piece))

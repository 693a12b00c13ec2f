"""What a member's theme asks for: a meaning to stay near, and key words to say."""

import re
import unicodedata
from collections.abc import Callable, Collection
from itertools import groupby
from typing import NamedTuple

from engine.writing.stand_ins import stand_in
from models.arrays import Floats
from models.language import HAN, PAUSE, count_syllables, detect_language, is_han
from models.mandarin_pinyin import pinyin_readings
from models.pack import Pack
from models.rhyme_beats import SMALL_WORDS
from models.script import to_script
from models.tokens import NAME, Move
from models.vocabulary import pieces

MOST_KEYS = 3
LONGEST_PHRASE = 5  # syllables that are kept together, as in "purple llama"
LONGEST_KEY = 14  # syllables; no line has room for more
_SHOUT_OUT = "friend, 朋友"  # what a name alone is about; each pack knows one of the words
_WARM_MOVES = tuple(set(Move) - {Move.YOU, Move.DARE})  # those two would make the person a rival
_RUNS = re.compile(rf"[{HAN}]+|https?://\S+|<[^>]*>|[A-Za-z']+(?: [A-Za-z']+)*")


class KeyWord(NamedTuple):
    word: str
    spelling: str | None  # None for the usual one
    stand_in: int  # what the models read when they do not know the word


class Brief(NamedTuple):
    meaning: Floats
    keys: list[list[KeyWord]]  # phrases, the most telling first
    rhyme_word: KeyWord | None = None  # one that a couplet is to be built on
    barred: Collection[str] = ()  # words that the search is not to try
    moves: Collection[Move] = tuple(Move)  # that its couplets may make


def read_brief(theme: str, pack: Pack, is_unfit: Callable[[str], bool]) -> Brief:
    """Words that the verse may not say are left out, so such a theme gives a milder verse or a freestyle."""
    text = _translated(_with_emoji_named(theme), pack)
    words = [PAUSE if is_unfit(word) else word for word in pack.language.tokenise(text)]
    if is_unfit(pack.language.join(words)):
        words = []
    themes = pack.themes

    def weight(word: str) -> float:
        bare = themes.listed_form(word)
        return float(themes.weights[themes.ids[bare]]) if bare in themes.ids else 1.0

    parted = [
        part for word in words for part in ([word[:-2], PAUSE] if word.endswith("'s") and weight(word) else [word])
    ]
    runs = [list(run) for tells, run in groupby(parted, lambda word: weight(word) > 0) if tells]
    runs = runs or [[word] for word in words if word != PAUSE and word not in SMALL_WORDS and len(word) > 1]

    def things(run: list[str]) -> list[list[str]]:
        """A short run names one thing. In a longer one, only a row of lone characters stays together."""
        if (len(run) <= 2 or any(map(str.isdigit, text))) and count_syllables(run, pack.language) <= LONGEST_PHRASE:
            return [run]
        rows = ((lone, list(row)) for lone, row in groupby(run, lambda word: len(word) == 1))
        return [thing for lone, row in rows for thing in ([row] if lone else [[word] for word in row])]

    phrases = [thing for run in runs for thing in things(run)]
    phrases = [phrase for phrase in phrases if 0 < count_syllables(phrase, pack.language) <= LONGEST_KEY]
    phrases.sort(key=lambda phrase: -max(map(weight, phrase)))
    keys = [_key(list(phrase), text, pack) for phrase in dict.fromkeys(map(tuple, phrases))][:MOST_KEYS]
    names = "".join(key[0].word for key in keys if key[0].stand_in == NAME)
    meaning = themes.vector([word for word in parted if word not in names])
    if names and not meaning.any():
        return Brief(themes.vector(pack.language.tokenise(_SHOUT_OUT)), keys, moves=_WARM_MOVES)
    return Brief(meaning, keys)


def _key(phrase: list[str], typed: str, pack: Pack) -> list[KeyWord]:
    vocabulary, whole = pack.vocabulary, "".join(phrase)

    is_title = len(phrase) > 1 and " ".join(phrase).title() in typed

    def is_everyday(word: str) -> bool:
        return word in vocabulary.ids and vocabulary.house_counts[vocabulary.ids[word]] > 0

    def spelled(word: str) -> str:
        if is_everyday(word) and not is_title:
            return vocabulary.spellings[vocabulary.ids[word]]
        found = re.search(rf"\b{re.escape(word)}\b", typed, re.IGNORECASE | re.ASCII)
        form = found[0] if found else word
        return form.capitalize() if form.isupper() and len(form) > 4 else form

    if is_han(whole):
        # A word that the segmenter does not know, such as a name, reaches here in bits.
        is_name = whole[0] in pack.themes.names and 2 <= len(whole) <= 3 and whole not in pack.themes.ids
        if is_name or all(len(word) == 1 for word in phrase):
            return [KeyWord(whole, whole, NAME if is_name else stand_in(whole, pack))]
    elif phrase[0] in pack.themes.names and not any(map(is_everyday, phrase)):
        return [KeyWord(" ".join(phrase), " ".join(spelled(word).capitalize() for word in phrase), NAME)]
    return [KeyWord(word, spelled(word), stand_in(word, pack)) for word in phrase]


def romanised(name: str) -> str:
    return "".join(sound[:-1] for sound in pinyin_readings(name)[0]).capitalize()


def _with_emoji_named(theme: str) -> str:
    """Emoji speak only when nothing else does."""
    if any(char.isalnum() for char in theme):
        return theme
    names = (unicodedata.name(char, "").lower() for char in theme if unicodedata.category(char) == "So")
    return ", ".join(
        re.sub(r"\b(face|symbol|sign|heavy|black|white|.* of|with .*|regional.*)\b", "", name) for name in names
    )


def _translated(theme: str, pack: Pack) -> str:
    """Word for word. What the glossary lacks stays as it is."""
    glossary = pack.themes.glossary

    def translate(found: re.Match[str]) -> str:
        run = found[0]
        if detect_language(run) == pack.language.code or not run[0].isalpha() or "://" in run:
            return run
        words = pieces(to_script(run, "simplified"), glossary) if is_han(run) else run.split()
        if is_han(run) and len(words) > 1 and all(len(word) == 1 and glossary.get(word) != "" for word in words):
            # Lone characters in a row are a name more often than a phrase.
            return f" {romanised(''.join(words))} "
        said = []
        while words:
            word, pair = words.pop(0), " ".join(words[:1])
            if (both := f"{word} {pair}".lower()) in glossary:
                word, words = both, words[1:]
            forms = (word.lower(), word.lower().removesuffix("s"), word.lower().removesuffix("es"))
            said.append(next((glossary[form] for form in forms if form in glossary), word))
        return f" {', '.join(said)} "

    return _RUNS.sub(translate, theme)

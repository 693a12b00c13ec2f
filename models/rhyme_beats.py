"""A line as the ear takes it: a row of beats, each a syllable that knows its word and the consonants after it."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from itertools import islice, product
from typing import NamedTuple

from models.english_stems import stems
from models.language import PAUSE, Language, Reading, Syllable, count_syllables, is_han, word_set
from models.rhyme_sounds import heard_vowel

# Words that a dictionary stresses and a speaker seldom does.
SMALL_WORDS = word_set(
    """a an the and or but of to in on at as is it its it's am are was be i i'm me my we us you your ya he him his
    she her they them em that this with for from if so do up uh huh yeah yo oh"""
)

INTERJECTIONS = word_set(
    """yeah yea yah yuh yo uh huh um oh ooh ah ay ayy aye ayo hey ha haha woo whoa woah la na hmm mm skrrt brr 啊 哦
    噢 喔 嗯 呀 啦 哈 嘿 哟 耶 哎 诶 呦 哇"""
)

_LONGEST_ENDING = 12  # beats
_VARIED_WORDS = 3
_MOST_READINGS = 8


class Beat(NamedTuple):
    syllable: Syllable
    sound: str  # the English vowel as heard in context; empty for a Chinese character
    after: str  # the consonants between this vowel and the next
    unit: str  # what may not rhyme with itself: an English word, or one Chinese character
    stems: frozenset[str]
    word: int  # index among the line's tokens
    ends_word: bool


Beats = tuple[Beat, ...]


class Ending(NamedTuple):
    beats: Beats
    aside: int  # syllables of ad-lib after them


def beats_of(words: Sequence[str], readings: Sequence[Reading]) -> Beats:
    """The beats of tokens said in the given readings."""
    placed = [
        (index, position, syllable)
        for index, reading in enumerate(readings)
        for position, syllable in enumerate(reading)
    ]
    beats = []
    for at, (index, position, syllable) in enumerate(placed):
        word, ends_word = words[index], position == len(readings[index]) - 1
        if is_han(word):
            unit = word[position] if len(word) == len(readings[index]) else word
            beats.append(Beat(syllable, "", "", unit, frozenset((unit,)), index, ends_word))
            continue
        following = placed[at + 1] if at + 1 < len(placed) else None
        onset = following[2].onset if following and not is_han(words[following[0]]) else ""
        after = f"{syllable.coda} {onset}".strip()
        sound = heard_vowel(syllable, syllable.coda if ends_word else after)
        beats.append(Beat(syllable, sound, after, word, stems(word), index, ends_word))
    return tuple(beats)


def endings_of(words: Sequence[str], language: Language) -> tuple[Ending, ...]:
    """The last beats of a line in each way that its last words can be said, the likeliest first."""
    end = len(words)
    while end and (words[end - 1] in INTERJECTIONS or words[end - 1] == PAUSE):
        end -= 1
    whole = tuple(Ending(beats, 0) for beats in _ways_to_end(words, language))
    if end in (0, len(words)):
        return whole
    # "Out of time, yeah" may rhyme on "time" as well.
    aside = count_syllables(words[end:], language)
    return whole + tuple(Ending(beats, aside) for beats in _ways_to_end(words[:end], language))


def _ways_to_end(words: Sequence[str], language: Language) -> tuple[Beats, ...]:
    choices = language.read(words)
    spoken = [index for index, word in enumerate(words) if word != PAUSE][-_LONGEST_ENDING:]
    varied = [index for index in spoken[-_VARIED_WORDS:] if index in spoken[-2:] or words[index] not in SMALL_WORDS]
    options = [choices[index][: None if index in varied else 1] for index in spoken]
    kept = [words[index] for index in spoken]
    ways = islice(product(*options), _MOST_READINGS)
    return tuple(dict.fromkeys(beats_of(kept, way)[-_LONGEST_ENDING:] for way in ways))


@lru_cache(maxsize=1024)
def line_endings(line: str, language: Language) -> tuple[Ending, ...]:
    return endings_of(language.tokenise(line), language)

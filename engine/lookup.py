"""The rhyming dictionary: a pack's words and common line endings, ranked by the rhyme model."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache, lru_cache
from math import log
from typing import NamedTuple

from engine.request import allowed_rating
from engine.scorecard import RhymeEntry, RhymeList, checked_phrase, no_phrase
from models.english_lexicon import listed_phones
from models.language import PAUSE, Language, Reading, detect_language, get_language, is_han, word_set
from models.pack import load_pack
from models.rhyme import Rhyme, best_rhyme
from models.rhyme_beats import INTERJECTIONS, SMALL_WORDS, Beats, Ending, beats_of, endings_of
from models.screen import rate
from models.script import is_traditional, to_script

_PER_SHELF = 120  # entries tried from each shelf, the commonest first
_PER_GROUP = 15
_SHARING_A_WORD = 2  # phrases shown that end on one word
_MOST_SYLLABLES = 5
_CLEAR = 0.75  # fainter rhymes are shown only when there are few others
_FEW = 10
_SHORT_WORDS = SMALL_WORDS | word_set("by go no ok dj tv mc ex ax ox")  # the others in a lexicon are fragments


class _Entry(NamedTuple):
    words: tuple[str, ...]
    uses: int


def find_rhymes(phrase: str, explicit: bool = False) -> RhymeList:
    """Raises `Refusal` for a phrase with no word in it. Chinese rhymes come in the script of the phrase."""
    phrase = checked_phrase(phrase)
    language = get_language(detect_language(phrase))
    words = language.tokenise(phrase)
    endings = [ending for ending in endings_of(words, language) if ending.beats and not ending.aside]
    if not endings:
        raise no_phrase()
    rhymes: list[RhymeEntry] = []
    groups: dict[int, list[tuple[str, ...]]] = defaultdict(list)
    for entry, rhyme in _ranked(endings, language):
        syllables = len(_ending(entry.words, language).beats)
        group = groups[syllables]
        if len(group) == _PER_GROUP or (rhyme.strength < _CLEAR and len(rhymes) >= _FEW):
            continue
        text = _shown(entry.words, language, traditional=is_traditional(phrase))
        is_varied = sum(shown[-1] == entry.words[-1] for shown in group) < _SHARING_A_WORD
        if is_varied and all(text != shown.text for shown in rhymes) and rate(text) <= allowed_rating(explicit):
            group.append(entry.words)
            rhymes.append(RhymeEntry(text=text, syllables=syllables, depth=rhyme.depth, perfect=rhyme.perfect))
    classes = [beat.syllable.vowel for beat in endings[0].beats] if language.code == "zh" else []
    return RhymeList(phrase=phrase, language=language.code, rhymes=rhymes, rhyme_classes=classes)


def _ranked(endings: list[Ending], language: Language) -> list[tuple[_Entry, Rhyme]]:
    """Deeper and truer rhymes first, and the commoner among rhymes that are about as good."""
    shelves = _shelves(language)
    labels = dict.fromkeys(label for ending in endings for label in _labels(tuple(b.syllable for b in ending.beats)))
    found = []
    for entry in dict.fromkeys(entry for label in labels for entry in shelves.get(label, [])):
        candidate = _ending(entry.words, language)
        rhyme = best_rhyme(endings, [candidate])
        # A phrase earns its place when the rhyme reaches back past its last word.
        last_word = sum(beat.word == len(entry.words) - 1 for beat in candidate.beats)
        earned = len(entry.words) == 1 or rhyme.depth + rhyme.spare[1] > last_word or len(endings[0].beats) == 1
        if rhyme.depth and rhyme.spare[0] == rhyme.spare[1] and earned:
            found.append((entry, rhyme))

    return sorted(found, key=lambda pair: _merit(endings[0].beats, pair[0], pair[1], language), reverse=True)


def _merit(wanted: Beats, entry: _Entry, rhyme: Rhyme, language: Language) -> float:
    """In nats of commonness: a perfect rhyme outranks a slant one that is used 400 times as often."""
    last = _ending(entry.words, language).beats[-1]
    is_compound = last.unit.endswith(wanted[-1].unit) and last.syllable.onset == wanted[-1].syllable.onset
    clearness = log(rhyme.strength / (1.01 - rhyme.strength))
    sound = 2 * clearness + (6 if last.sound else 2) * rhyme.perfect + 5 * min(rhyme.depth, len(wanted))
    faults = 8 * (is_compound and not rhyme.spare[0]) + 3 * (last.unit in SMALL_WORDS and not rhyme.spare[0])
    return sound - faults + log(entry.uses)


@lru_cache(maxsize=2000)
def _ending(words: tuple[str, ...], language: Language) -> Ending:
    return Ending(beats_of(words, [readings[0] for readings in language.read(words)]), 0)


@cache
def _shelves(language: Language) -> dict[str, list[_Entry]]:
    pack = load_pack(language.code)
    counts = dict(zip(pack.vocabulary.words, pack.vocabulary.counts, strict=True))
    entries = [_Entry((word,), max(1, counts.get(word, 0))) for word in pack.themes.words]
    entries += [_Entry(tuple(language.tokenise(phrase)), songs) for phrase, songs in pack.endings]
    shelves: dict[str, list[_Entry]] = defaultdict(list)
    for entry in sorted(entries, key=lambda entry: -entry.uses):
        if not _is_phrase(entry.words, language):
            continue
        reading = tuple(syllable for word in entry.words for syllable in language.pronounce(word)[0])
        for label in _labels(reading) if len(reading) <= _MOST_SYLLABLES else ():
            if len(shelves[label]) < _PER_SHELF:
                shelves[label].append(entry)
    return dict(shelves)


def _labels(reading: Reading) -> Iterator[str]:
    """The shelves that an ending is filed on: by its last few vowels, and by its sounds from the last stress on."""
    vowels = [
        "@" if syllable.vowel in ("IH", "ER") and index else syllable.vowel for index, syllable in enumerate(reading)
    ]
    plain = [syllable.vowel for syllable in reading]
    for length in range(2, min(len(reading), 4) + 1):
        yield " ".join([plain[-length], *vowels[1 - length :]])
    stresses = [index for index, syllable in enumerate(reading) if syllable.stressed] or [0]
    if foot := reading[stresses[-1] :]:
        yield "foot " + " ".join([foot[0].vowel, *vowels[stresses[-1] + 1 :]])
        sounds = [f"{syllable.onset} {syllable.final.rstrip('012')} {syllable.coda}" for syllable in foot]
        yield "perfect " + " ".join(" ".join(sounds).removeprefix(foot[0].onset).split())


def _is_phrase(words: tuple[str, ...], language: Language) -> bool:
    """Real words, and in Mandarin no particle cut off from the word before it."""
    if not words or PAUSE in words or not INTERJECTIONS.isdisjoint(words):
        return False
    if language.code == "zh":
        return all(map(is_han, words)) and language.pronounce(words[0])[0][0].stressed
    return all(map(_is_english_word, words))


@lru_cache(maxsize=2000)
def _is_english_word(word: str) -> bool:
    return bool(listed_phones(word)) and (len(word) > 2 or word in _SHORT_WORDS)


def _shown(words: tuple[str, ...], language: Language, traditional: bool) -> str:
    if language.code == "en":
        return " ".join(words)
    return to_script(language.join(words), "traditional" if traditional else "simplified")

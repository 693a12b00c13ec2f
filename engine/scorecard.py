"""What the judge and the rhyme look-up are given and give back. Light enough for the bot to import."""

from collections.abc import Iterable
from typing import Literal

from pydantic import BaseModel, ConfigDict

from engine.request import Refusal, visible_text
from models.language import LanguageCode

MAX_LINES = 64
MAX_CHARACTERS = 4000
MAX_PHRASE = 100

NO_LETTER = "-"  # in a scheme, a line with no word to rhyme, such as "[Chorus]"
DEAF_TO_JOKES = "The judge hears sound and word order. It does not hear jokes, wordplay or whether a line is true."

PartName = Literal[
    "end_rhymes", "multis", "internal_rhymes", "flow", "vocabulary", "fluency", "coherence", "theme", "originality"
]

ADVICE: dict[PartName, str] = {
    "end_rhymes": "End each line on a new word that rhymes with the end of a line near it.",
    "multis": "Rhyme two or more syllables in a row, as in “paper chase” and “make a case”.",
    "internal_rhymes": "Put rhymes inside the lines as well as at their ends.",
    "flow": "Keep neighbouring lines close in length, at about 8 to 16 syllables.",
    "vocabulary": "Trade filler and repeated words for specific ones.",
    "fluency": "Write lines that someone could say. Rhymes in a word salad earn almost nothing.",
    "coherence": "Let each line follow from the ones before it.",
    "theme": "Name the theme, and keep to things that belong with it.",
    "originality": "Repeated lines, filler and lines from songs earn little or nothing.",
}


class _Result(BaseModel):
    model_config = ConfigDict(frozen=True)


class Submission(_Result):
    """A verse to score."""

    lines: list[str]
    theme: str | None = None


class Mark(_Result):
    """One rhyming syllable: `text[start:end]` of its line. Families count from 0, end rhymes first."""

    start: int
    end: int
    family: int


class MarkedLine(_Result):
    text: str
    letter: str
    syllables: int
    marks: list[Mark]


class MarkedVerse(_Result):
    """A verse with its rhymes found. `scheme` has a letter for each line, and `syllables` a count."""

    language: LanguageCode
    scheme: str
    syllables: list[int]
    lines: list[MarkedLine]
    rhyming_letters: str  # the letter of family 0, 1 and so on; any further family rhymes only inside lines
    longest_rhyme: int  # syllables in the deepest end rhyme: 2 is 双押, 3 is 三押
    rhyme_classes: dict[str, str]  # Mandarin only: the class of each rhyming letter, such as {"A": "唐"}


class Scorecard(MarkedVerse):
    """The score and each part run from 0 to 100. Line numbers count from 1."""

    score: float
    parts: dict[PartName, int]  # "theme" is there only when one was set
    weakest: PartName  # the part with most to gain; ADVICE says how
    lifted: list[int]  # lines found in the training songs
    padding: list[int]  # lines that repeat an earlier one or are only filler
    theme: str | None = None


class Card(_Result):
    png: bytes
    alt: str  # within Discord's 1,024 characters


class RhymeEntry(_Result):
    text: str
    syllables: int  # in `text`
    depth: int  # how many of them rhyme
    perfect: bool


class RhymeList(_Result):
    """Rhymes for a phrase, the best first."""

    phrase: str
    language: LanguageCode
    rhymes: list[RhymeEntry]
    rhyme_classes: list[str]  # Mandarin only: the class of each syllable of the phrase

    def by_syllables(self) -> dict[int, list[RhymeEntry]]:
        counts = sorted({rhyme.syllables for rhyme in self.rhymes})
        return {count: [rhyme for rhyme in self.rhymes if rhyme.syllables == count] for count in counts}


def multi_name(depth: int) -> str:
    """What Mandarin rap calls a rhyme of so many syllables, from one up."""
    return f"{'单双三四五六七八九'[min(depth, 9) - 1]}押"


def checked_verse(verse: str | Iterable[str]) -> list[str]:
    """The lines of a verse without blank ones. Refuses with "verse_too_long", "too_many_lines" or "empty_verse"."""
    text = (verse if isinstance(verse, str) else "\n".join(verse)).replace("\r\n", "\n").strip()
    if len(text) > MAX_CHARACTERS:
        reason = f"A verse has at most {MAX_CHARACTERS:,} characters, and this has {len(text):,}."
        raise Refusal("verse_too_long", reason)
    lines = [line for typed in text.splitlines() if (line := visible_text(typed))]
    if len(lines) > MAX_LINES:
        raise Refusal("too_many_lines", f"A verse has at most {MAX_LINES} lines, and this has {len(lines)}.")
    if not any(character.isalnum() for character in text):
        raise no_words()
    return lines


def checked_phrase(phrase: str) -> str:
    """A phrase to find rhymes for. Refuses with "phrase_too_long" or "empty_phrase"."""
    if len(phrase) > MAX_PHRASE:
        raise Refusal("phrase_too_long", f"A phrase to rhyme has at most {MAX_PHRASE} characters.")
    if not any(character.isalnum() for character in phrase):
        raise no_phrase()
    return visible_text(phrase)


def no_words() -> Refusal:
    return Refusal("empty_verse", "There are no English or Chinese words to score. Words in brackets do not count.")


def no_phrase() -> Refusal:
    return Refusal("empty_phrase", "Give an English or Chinese word or phrase to rhyme with.")

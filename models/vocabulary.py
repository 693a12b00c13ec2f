"""The words that a pack's models can read and say."""

import json
from collections.abc import Container
from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path
from typing import Self

from models.language import Language, detect_language
from models.tokens import THING


@dataclass(frozen=True)
class Vocabulary:
    """Parallel lists, indexed by token. The first `clean` tokens are those that a default verse may use."""

    words: list[str]
    spellings: list[str]  # with the capitals that the word usually has
    counts: list[int]
    house_counts: list[int]  # in the project's own verses
    sounds: list[str]  # the likeliest reading: "vowel/stress/coda" for each syllable, with | between
    clean: int

    @cached_property
    def ids(self) -> dict[str, int]:
        return {word: token for token, word in enumerate(self.words)}

    def encode(self, words: list[str]) -> list[tuple[int, str]]:
        """Each token with the text it stands for."""
        return [(self.ids.get(piece, THING), piece) for word in words for piece in pieces(word, self.ids)]

    def tokens(self, words: list[str]) -> list[int]:
        return [token for token, _ in self.encode(words)]

    def save(self, path: Path) -> None:
        path.write_text(json.dumps(asdict(self), ensure_ascii=False, separators=(",", ":")), encoding="utf-8")

    @classmethod
    def load(cls, path: Path) -> Self:
        return cls(**json.loads(path.read_text(encoding="utf-8")))


def is_native(word: str, language: Language) -> bool:
    return word.replace("'", "").isalpha() and detect_language(word) == language.code


def sounds_of(word: str, language: Language) -> str:
    return "|".join(f"{s.vowel}/{s.stressed:d}/{s.coda}" for s in language.pronounce(word)[0])


def pieces(word: str, known: Container[str]) -> list[str]:
    """An unknown word of a script without spaces is read as the longest known words in it."""
    if word in known or len(word) == 1 or word[0] < "\u2e80":
        return [word]
    cut = next((end for end in range(len(word) - 1, 1, -1) if word[:end] in known), 1)
    return [word[:cut], *pieces(word[cut:], known)]

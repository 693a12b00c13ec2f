"""What words mean: vectors for a lexicon wider than the vocabulary, and a glossary from the other language."""

import gzip
import json
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file

from models.arrays import Floats
from models.vocabulary import pieces

MEANING_STEPS = 7  # either side of zero; it halves the file, and leaves a vector a cosine of .99 with itself


def unit(vectors: Floats) -> Floats:
    scaled: Floats = vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9)
    return scaled


class Meanings:
    """Indexed like an array of unit vectors. A pack's rows stay in int8, a quarter of the memory."""

    def __init__(self, rows: NDArray[np.int8] | Floats) -> None:
        self._rows = rows
        self._lengths = np.sqrt(np.einsum("wd,wd->w", rows, rows, dtype=np.float32)).clip(min=1e-9)

    def __getitem__(self, index: int | slice | list[int]) -> Floats:
        vectors: Floats = self._rows[index] / self._lengths[index][..., None]
        return vectors

    def cosines(self, meaning: Floats, count: int) -> Floats:
        """With the first so many. Not `@`, whose BLAS threads would go on spinning against torch's."""
        cosines: Floats = np.einsum("wd,d->w", self._rows[:count], meaning) / self._lengths[:count]
        return cosines


class Themes:
    """The lexicon begins with the vocabulary, so a token is also a row here."""

    def __init__(
        self,
        words: list[str],
        meanings: NDArray[np.int8] | Floats,
        weights: Floats,
        glossary: dict[str, str],
        names: list[str],
    ) -> None:
        self.words = words
        self.ids = {word: row for row, word in enumerate(words)}
        self.meanings = Meanings(meanings)
        self.weights = weights  # how much a word says about a subject: 0 for "the", near 1 for "espresso"
        self.glossary = glossary
        self.names = frozenset(names)  # words that begin a person's name

    def listed_form(self, word: str) -> str:
        """A possessive that the lexicon lacks is looked up as its owner."""
        return word if word in self.ids else word.removesuffix("'s")

    def rows(self, words: list[str]) -> list[int]:
        bare = map(self.listed_form, words)
        return [self.ids[piece] for word in bare for piece in pieces(word, self.ids) if piece in self.ids]

    def vector(self, words: list[str]) -> Floats:
        """The unit vector of what the words are about; zeros when none of them says anything."""
        rows = self.rows(words)
        return unit(self.weights[rows] @ self.meanings[rows])

    def nearness(self, meaning: Floats, words: int) -> Floats:
        """Of the first so many words."""
        return self.meanings.cosines(meaning, words)

    def save(self, folder: Path) -> None:
        meanings = self.meanings[:]
        scaled = np.round(meanings * MEANING_STEPS / np.abs(meanings).max(1, keepdims=True).clip(1e-9))
        np.savez_compressed(folder / "themes.npz", meanings=scaled.astype(np.int8), weights=self.weights)
        text = json.dumps(
            {"words": self.words, "glossary": self.glossary, "names": sorted(self.names)}, ensure_ascii=False
        )
        (folder / "lexicon.json.gz").write_bytes(gzip.compress(text.encode(), mtime=0))

    @classmethod
    def load(cls, folder: Path) -> Self:
        if (format_1 := folder / "themes.safetensors").exists():
            arrays = load_file(format_1)
        else:
            with np.load(folder / "themes.npz") as stored:
                arrays = dict(stored)
        text = json.loads(gzip.decompress((folder / "lexicon.json.gz").read_bytes()))
        return cls(text["words"], arrays["meanings"], arrays["weights"], text["glossary"], text["names"])

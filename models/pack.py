"""A pack: the folder of trained models for one language.

torch is imported with the networks, as a look-up needs none.
"""

from __future__ import annotations

import json
from functools import cache, cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from cachetools import LRUCache

from models.fingerprints import Fingerprints
from models.habits import Habits
from models.language import get_language
from models.manifest import PACKS, PackError, read_manifest, verify_parts
from models.markov import Markov
from models.phrases import Phrases
from models.styles import Styles, unusable
from models.themes import Themes
from models.tokens import Passage
from models.vocabulary import Vocabulary

if TYPE_CHECKING:
    from models.networks import Networks
    from models.reader import Reader

STYLES_IN_MEMORY = 2


class Pack:
    """Each part loads when it is first used."""

    def __init__(self, folder: Path) -> None:
        self.manifest = read_manifest(folder)
        self.folder = folder / self.manifest.parts
        self.language = get_language(self.manifest.language)
        self.derived: dict[object, Any] = {}  # what others work out from the pack, kept here to be freed with it

    @cached_property
    def vocabulary(self) -> Vocabulary:
        return Vocabulary.load(self.folder / "vocabulary.json")

    @cached_property
    def themes(self) -> Themes:
        return Themes.load(self.folder)

    @cached_property
    def markov(self) -> Markov:
        return Markov.load(self.folder / "markov.npz")

    @cached_property
    def fingerprints(self) -> Fingerprints:
        return Fingerprints.load(self.folder / "fingerprints.safetensors")

    @cached_property
    def habits(self) -> Habits:
        return Habits.load(self.folder / "habits.npz")

    @cached_property
    def phrases(self) -> Phrases | None:
        """A style has none, as they would pull it back to the house's words. Nor has a pack of format 1."""
        path = self.folder / "phrases.npz"
        return Phrases.load(path) if path.exists() else None

    @property
    def endings(self) -> list[tuple[str, int]]:
        """Phrases that end lines, with the number of songs that they do it in."""
        return [(phrase, songs) for phrase, songs in json.loads((self.folder / "endings.json").read_bytes())]

    @cached_property
    def backward(self) -> Reader:
        """Writes: reads each line last word first."""
        return self._networks.reader("backward")

    @cached_property
    def forward(self) -> Reader:
        """Gives a second opinion: reads as people do."""
        return self._networks.reader("forward")

    @cached_property
    def _networks(self) -> Networks:
        from models.networks import Networks

        return Networks(self.folder, self.manifest.recipe)

    def spell_out(self, words: list[str]) -> tuple[list[int], list[int]]:
        """The tokens of a line, and the syllables of each."""
        encoded = self.vocabulary.encode(words)
        return [token for token, _ in encoded], [len(self.language.pronounce(text)[0]) for _, text in encoded]

    def surprise(self, passages: list[Passage]) -> list[list[list[float]]]:
        """Nats for each word of each tokenised line, as rap, given the lines before it in its passage."""
        from models.networks import surprise

        return surprise(self, passages)


def load_pack(language_code: str, style: str | None = None) -> Pack:
    """The shipped pack, or the present edition of one of the operator's styles. A bad style raises `StyleError`."""
    if style is None:
        return _shipped_pack(language_code)
    styles = Styles.configured()
    folder = styles.folder(style)
    while True:
        manifest = styles.manifest(style, language_code)
        if (held := _style_packs.get(folder)) and held.manifest == manifest:
            return held
        try:
            verify_parts(folder, manifest)
            return _kept(folder, _loaded_whole(Pack(folder)))
        except (PackError, OSError) as error:
            if styles.manifest(style) == manifest:  # else it was replaced while it was being read
                raise unusable(folder.name, error) from error


_style_packs: LRUCache[Path, Pack] = LRUCache(STYLES_IN_MEMORY)


@cache
def _shipped_pack(language_code: str) -> Pack:
    return Pack(PACKS / language_code)


def _kept(folder: Path, pack: Pack) -> Pack:
    before = set(_style_packs.values())
    _style_packs[folder] = pack
    for ousted in before.difference(_style_packs.values()):
        ousted.derived.clear()  # these point back at it, and would keep it until a full collection
    return pack


def _loaded_whole(pack: Pack) -> Pack:
    """Training a style again deletes its old files, so none is left to be read in the middle of a verse."""
    for part in ("vocabulary", "themes", "markov", "fingerprints", "habits", "phrases", "backward", "forward"):
        getattr(pack, part)
    return pack

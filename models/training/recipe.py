"""A recipe: everything that decides how a pack is trained."""

import tomllib
from dataclasses import dataclass
from pathlib import Path

from models.lstm import Shape


@dataclass(frozen=True)
class Source:
    file: str  # in the corpus folder
    voice: str
    held_out: bool = False


@dataclass(frozen=True)
class Recipe:
    language: str
    sources: list[Source]
    vocabulary: int
    lexicon: int  # words that a theme is understood in
    pretrained_model: str  # gives the embedding its start, and is the teacher
    teacher_reads: list[str]  # voices that it studies before the house's verses
    teacher_line_end: str
    backward: Shape
    forward: Shape
    dropout: float
    learning_rate: float
    weight_decay: float
    passages: int  # in a batch
    mix: dict[str, float]  # how often each voice is drawn
    house_epochs: int  # the house's verses are few, so they are counted, and drawn more often as the run goes on
    graded_epochs: int


def read_recipe(path: Path) -> Recipe:
    fields = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    fields["sources"] = [Source(**source) for source in fields["sources"]]
    for direction in ("backward", "forward"):
        fields[direction] = Shape(**fields[direction])
    return Recipe(**fields)

"""A recipe: everything that decides how a pack is trained."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from pydantic import with_config

from models.language import LanguageCode
from models.lstm import Shape
from models.manifest import PackError
from models.recipe_file import read_recipe_as


@with_config(extra="forbid")
@dataclass(frozen=True)
class Source:
    file: str  # in the corpus folder
    voice: str
    held_out: bool = False


@with_config(extra="forbid")
@dataclass(frozen=True)
class Recipe:
    language: LanguageCode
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
    return read_recipe_as(Recipe, path, "a pack's recipe")


def house_texts() -> Path:
    """The project's own, which an installed package does not carry."""
    texts = Path(__file__).parents[2] / "training"
    if not (texts / "verses").is_dir():
        raise PackError("Building a pack needs the training/ folder of Sixteen's source. Use ./run in a checkout.")
    return texts


def corpus_files(corpora: Path, names: Iterable[str]) -> list[Path]:
    files = [corpora / name for name in names]
    if missing := [file.name for file in files if not file.is_file()]:
        raise PackError(f"{corpora} lacks the recipe's {', '.join(missing)}.")
    return files

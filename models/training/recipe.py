"""A recipe: everything that decides how a pack is trained."""

import tomllib
from dataclasses import dataclass
from pathlib import Path

from pydantic import TypeAdapter, ValidationError, with_config

from models.language import LanguageCode
from models.lstm import Shape
from models.manifest import PackError

TEXTS = Path(__file__).parents[2] / "training"  # the project's own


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
    try:
        return TypeAdapter(Recipe).validate_python(tomllib.loads(path.read_text(encoding="utf-8-sig")))
    except ValidationError as error:
        first = error.errors()[0]
        raise PackError(
            f"{path} is not a pack's recipe. {'.'.join(map(str, first['loc']))}: {first['msg']}."
        ) from error
    except (UnicodeError, tomllib.TOMLDecodeError) as error:
        raise PackError(f"The recipe {path} is not TOML in UTF-8: {error}.") from error

"""What decides how one of Li's models is trained."""

import tomllib
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, Field, PositiveFloat, PositiveInt, ValidationError

from models.manifest import PackError


class LiRecipe(BaseModel, extra="forbid", frozen=True):
    model: Literal["lstm", "markov"]
    corpus: str  # in the corpus folder
    held_out: str
    source: str | None = None  # only songs whose `source` is this
    songs: PositiveInt | None = None  # only the first so many are trained on
    vocabulary: int = Field(10_000, ge=10)
    tags: bool = True  # whether the chain knows parts of speech; the rest is the LSTM's
    embedding: PositiveInt = 128
    hidden: PositiveInt = 256
    learning_rate: PositiveFloat = 0.001
    batch: PositiveInt = 64
    epochs: PositiveInt = 6
    window: PositiveInt = 10  # words that the next is predicted from
    test_share: float = Field(0.1, gt=0, lt=1)  # of the training songs' windows: the paper's own test set


def is_li_recipe(path: Path) -> bool:
    """As against a pack's."""
    return "model" in _fields(path)


def read_li_recipe(path: Path) -> LiRecipe:
    try:
        return LiRecipe.model_validate(_fields(path))
    except ValidationError as error:
        first = error.errors()[0]
        raise PackError(f"{path} is not a recipe for one of Li's models. {first['loc'][0]}: {first['msg']}.") from error


def _fields(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise PackError(f"The recipe {path} cannot be read: {error.strerror}.") from error
    except (UnicodeError, tomllib.TOMLDecodeError) as error:
        raise PackError(f"The recipe {path} is not TOML in UTF-8: {error}.") from error

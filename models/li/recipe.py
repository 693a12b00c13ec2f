"""What decides how one of Li's models is trained."""

from pathlib import Path
from typing import Literal

from pydantic import BaseModel, Field, PositiveFloat, PositiveInt

from models.recipe_file import read_recipe_as, recipe_fields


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
    return "model" in recipe_fields(path)


def read_li_recipe(path: Path) -> LiRecipe:
    return read_recipe_as(LiRecipe, path, "a recipe for one of Li's models")

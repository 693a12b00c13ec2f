"""Reading a recipe of any kind, with a plain message for each way that can fail."""

import tomllib
from pathlib import Path
from typing import Any, TypeVar

from pydantic import TypeAdapter, ValidationError

from models.manifest import PackError

Kind = TypeVar("Kind")


def recipe_fields(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise PackError(f"The recipe {path} cannot be read: {error.strerror}.") from error
    except (UnicodeError, tomllib.TOMLDecodeError) as error:
        raise PackError(f"The recipe {path} is not TOML in UTF-8: {error}.") from error


def read_recipe_as(kind: type[Kind], path: Path, called: str) -> Kind:
    try:
        return TypeAdapter(kind).validate_python(recipe_fields(path))
    except ValidationError as error:
        first = error.errors()[0]
        raise PackError(f"{path} is not {called}. {'.'.join(map(str, first['loc']))}: {first['msg']}.") from error

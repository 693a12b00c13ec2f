"""What a pack says about itself. Light enough for the bot to import."""

from pathlib import Path
from typing import Any

from pydantic import BaseModel, ValidationError

FORMAT_VERSION = 1
PACKS = Path(__file__).with_name("packs")


class PackError(Exception):
    """A pack cannot be used; the message names it and the cause."""


class _Versioned(BaseModel):
    format_version: int


class Manifest(_Versioned):
    language: str
    recipe: dict[str, Any]
    corpus_sha256: str
    lines: dict[str, int]  # trained on, by voice
    figures: dict[str, float]


def read_manifest(folder: Path) -> Manifest:
    try:
        text = (folder / "manifest.json").read_bytes()
        if (version := _Versioned.model_validate_json(text).format_version) > FORMAT_VERSION:
            raise PackError(f"The pack in {folder} has format {version}, which needs a newer Sixteen.")
        return Manifest.model_validate_json(text)
    except (OSError, ValidationError) as error:
        raise PackError(f"The pack in {folder} has no readable manifest.json.") from error

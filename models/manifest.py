"""What a pack says about itself. Light enough for the bot to import."""

import zlib
from pathlib import Path
from typing import Any

from pydantic import BaseModel, Field, ValidationError

from models.language import LanguageCode

FORMAT_VERSION = 2
MANIFEST = "manifest.json"
PACKS = Path(__file__).with_name("packs")


class PackError(Exception):
    """A pack cannot be used; the message names it and the cause."""


class _Versioned(BaseModel):
    format_version: int


class Manifest(_Versioned):
    language: LanguageCode
    recipe: dict[str, Any]
    corpus_sha256: str
    lines: dict[str, int]  # trained on, by voice
    figures: dict[str, float]
    # A style has these two.
    parts: str = Field("", pattern=r"^\w*$")  # the subfolder that holds the other files
    checksums: dict[str, int] = {}

    def save(self, folder: Path) -> None:
        (folder / MANIFEST).write_text(self.model_dump_json(indent=1, exclude_defaults=True) + "\n", encoding="utf-8")


def read_manifest(folder: Path) -> Manifest:
    try:
        text = (folder / MANIFEST).read_bytes()
        if (version := _Versioned.model_validate_json(text).format_version) > FORMAT_VERSION:
            raise PackError(f"The pack in {folder} has format {version}, which needs a newer Sixteen.")
        return Manifest.model_validate_json(text)
    except (OSError, ValidationError) as error:
        raise PackError(f"The pack in {folder} has no readable manifest.json.") from error


def checksum(path: Path) -> int:
    return zlib.crc32(path.read_bytes())


def verify_parts(folder: Path, manifest: Manifest) -> None:
    for name, expected in manifest.checksums.items():
        try:
            if checksum(folder / manifest.parts / name) != expected:
                raise PackError(f"The pack in {folder} has a damaged {name}.")
        except OSError as error:
            raise PackError(f"The pack in {folder} has no readable {name}.") from error

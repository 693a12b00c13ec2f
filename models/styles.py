"""The operator's styles: packs of their own in the data folder. Light enough for the bot to import.

A style's folder holds a manifest and one subfolder of parts, which the manifest names. Replacing that one file
therefore replaces the whole style at once.
"""

import os
import re
import secrets
import shutil
import unicodedata
from contextlib import suppress
from pathlib import Path
from typing import Self

from models.manifest import MANIFEST, Manifest, PackError, checksum, read_manifest

MAX_STYLE_NAME = 40
_NAME = re.compile(rf"[^\W_][\w-]{{0,{MAX_STYLE_NAME - 1}}}")


class StyleError(PackError):
    """`code` names the reason in the bot's catalogues."""

    def __init__(self, code: str, reason: str) -> None:
        super().__init__(reason)
        self.code = code


def folded_name(typed: str) -> str:
    return "-".join(unicodedata.normalize("NFKC", typed).lower().split())


def style_name(typed: str) -> str:
    """The name as it is stored. It holds no dot or slash, so it cannot lead out of the folder."""
    if not _NAME.fullmatch(name := folded_name(typed)):
        raise StyleError("unknown_style", f"A style's name is 1 to {MAX_STYLE_NAME} letters, digits, - or _.")
    return name


class Styles:
    def __init__(self, data_dir: Path) -> None:
        self.root = data_dir / "styles"

    @classmethod
    def configured(cls) -> Self:
        from models.data_folder import DataFolder  # a verse without a style does not wait for this import

        return cls(DataFolder().data_dir)

    def folder(self, name: str) -> Path:
        return self.root / style_name(name)

    def workshop(self, name: str) -> Path:
        """Holds a training run until it is published. It is beside the styles, so that a rename can move it."""
        return self.root / ".training" / style_name(name)

    def names(self) -> list[str]:
        """Damaged ones too."""
        found = (folder.name for folder in self.root.glob("*/"))
        return sorted(name for name in found if _NAME.fullmatch(name) and name == folded_name(name))

    def usable(self) -> dict[str, Manifest]:
        found = {}
        for name in self.names():
            with suppress(StyleError):
                found[name] = self.manifest(name)
        return found

    def manifest(self, name: str, language: str | None = None) -> Manifest:
        name = style_name(name)
        if name not in (names := self.names()):
            known = f"The styles are: {', '.join(names)}." if names else "Make one with `sixteen train`."
            raise StyleError("unknown_style", f"There is no style called {name}. {known}")
        try:
            manifest = read_manifest(self.folder(name))
        except PackError as error:
            raise unusable(name, error) from error
        if language not in (None, manifest.language):
            raise StyleError("style_language", f"The style {name} writes in {manifest.language}, not {language}.")
        return manifest

    def publish(self, name: str, pack: Path) -> Path:
        """Move a finished pack in. Whenever this is cut short, the name has the old style or the new one, whole."""
        folder, edition = self.folder(name), secrets.token_hex(4)
        manifest = read_manifest(pack)
        parts = [part for part in sorted(pack.iterdir()) if part.name != MANIFEST]
        manifest = manifest.model_copy(update={"parts": edition, "checksums": {p.name: checksum(p) for p in parts}})
        staged = pack.with_name(f"staged-{edition}")
        staged.mkdir()
        manifest.save(staged)
        for file in [*parts, staged / MANIFEST]:
            with file.open("rb+") as written:
                os.fsync(written.fileno())
        (pack / MANIFEST).unlink()
        if not folder.exists():
            pack.rename(staged / edition)
            return staged.rename(folder)
        pack.rename(folder / edition)
        (staged / MANIFEST).replace(folder / MANIFEST)
        for older in list(folder.glob("*/")):
            if older.name != edition:
                shutil.rmtree(older, ignore_errors=True)
        return folder


def unusable(name: str, cause: Exception) -> StyleError:
    return StyleError("damaged_style", f"The style {name} cannot be used. {cause}")

"""The folder in which one training run is kept until it is published, so that it can be taken up again."""

import hashlib
import json
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Protocol

from filelock import FileLock, Timeout

from models.manifest import PackError
from models.styles import Styles, style_name


class Watcher(Protocol):
    def say(self, news: str) -> None: ...

    def progress(self, stage: str, done: float) -> None:
        """`done` runs from 0 to 1."""


class Workshop:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.pack = folder / "pack"

    def recall(self, stage: str) -> Any:
        """What a finished stage noted, or None."""
        note = self.folder / f"{stage}.done"
        return json.loads(note.read_bytes()) if note.exists() else None

    def note(self, stage: str, facts: Any = True) -> None:
        (self.folder / "incoming").write_text(json.dumps(facts))
        (self.folder / "incoming").replace(self.folder / f"{stage}.done")

    def publish(self, styles: Styles, name: str) -> Path:
        (self.folder / "inputs.done").unlink()  # with its pack gone, the run could not be taken up
        return styles.publish(name, self.pack)


@contextmanager
def open_workshop(styles: Styles, name: str, *inputs: str) -> Iterator[Workshop]:
    """Keeps an interrupted run's work if its `inputs` were the same, and is cleared away on success."""
    workshop, digest = Workshop(styles.workshop(name)), hashlib.sha256(repr(inputs).encode()).hexdigest()
    try:
        workshop.folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(workshop.folder.with_suffix(".lock"), timeout=0):
            if workshop.recall("inputs") != digest:
                shutil.rmtree(workshop.folder, ignore_errors=True)
                workshop.pack.mkdir(parents=True)
                workshop.note("inputs", digest)
            yield workshop
            shutil.rmtree(workshop.folder)
    except Timeout:
        raise PackError(f"The style {style_name(name)} is being trained by another process.") from None
    except OSError as error:
        raise PackError(f"The style {style_name(name)} could not be written to {styles.root}: {error}") from error

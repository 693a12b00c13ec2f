"""`sixteen backup`."""

from pathlib import Path
from typing import Annotated

import typer


def backup(file: Annotated[Path, typer.Argument(help="Where to write the copy. It must not exist yet.")]) -> None:
    """Copy the SQLite database. The bot may keep running."""
    from bot.store.database import back_up
    from engine.settings import load_settings

    back_up(load_settings(), file)
    typer.echo(f"Copied the database to {file}.")

"""`sixteen doctor` and `sixteen backup`."""

from pathlib import Path
from typing import Annotated

import typer


def doctor() -> None:
    """Check the token, Redis, the database, the packs and the styles, and print the invite link."""
    import asyncio

    from cli.checks import checks
    from cli.logs import start_logging
    from engine.settings import SetupError, load_settings

    settings = load_settings()
    start_logging("ERROR")
    healthy = True
    for name, check in checks(settings).items():
        try:
            typer.echo(f"ok    {name}: {asyncio.run(check(settings))}")
        except SetupError as error:
            typer.echo(f"FAIL  {name}: {error}")
            healthy = False
    raise typer.Exit(0 if healthy else 1)


def backup(file: Annotated[Path, typer.Argument(help="Where to write the copy. It must not exist yet.")]) -> None:
    """Copy the SQLite database. The bot may keep running."""
    from bot.store.database import back_up
    from engine.settings import load_settings

    back_up(load_settings(), file)
    typer.echo(f"Copied the database to {file}.")

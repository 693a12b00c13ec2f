"""`sixteen doctor`."""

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

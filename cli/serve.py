"""`sixteen serve`, `bot` and `worker`."""

from typing import TYPE_CHECKING

import typer

if TYPE_CHECKING:
    from engine.settings import Settings

_STEPS = """
That verse came through the queue and a worker. To put the bot on Discord:

1. Open https://discord.com/developers/applications and choose New Application.
2. On its Bot page, choose Reset Token and copy the token. Leave the privileged intents off.
3. On its Installation page, tick both Guild Install and User Install.
4. Put the line DISCORD_TOKEN=<your token> in a file named .env in this folder.
5. Run this command again. It prints the link that adds the bot to your server."""


def serve() -> None:
    """Run the bot and a worker. With no DISCORD_TOKEN, show a verse and how to get a token."""
    settings = _start()

    from cli.processes import run_until_stopped, sample_verse
    from engine.worker import run_worker

    if settings.discord_token is None:
        typer.echo("\n".join([*sample_verse(settings), _STEPS]))
        return

    from bot.service import run_bot

    run_until_stopped(settings, run_bot, run_worker)


def bot() -> None:
    """Run the bot alone. Needs DISCORD_TOKEN and REDIS_URL."""
    settings = _start()
    settings.token()
    _require_redis(settings)

    from bot.service import run_bot
    from cli.processes import run_until_stopped

    run_until_stopped(settings, run_bot)


def worker() -> None:
    """Run a worker alone. Needs REDIS_URL."""
    settings = _start()
    _require_redis(settings)

    from cli.processes import run_until_stopped
    from engine.worker import run_worker

    run_until_stopped(settings, run_worker)


def _start() -> "Settings":
    from cli.logs import start_logging
    from engine.settings import load_settings

    settings = load_settings()
    start_logging(settings.log_level)
    return settings


def _require_redis(settings: "Settings") -> None:
    if settings.redis_url is None:
        raise SystemExit("REDIS_URL is not set: set it, or run `sixteen serve`, which needs no Redis.")

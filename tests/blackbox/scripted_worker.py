"""A worker without models, for fault tests: the real queue and shutdown, and a verse that ends when the test says.

A job on the theme "poison" kills the process. Any other waits until a file named after its theme exists.
With the argument `serve`, the bot runs in the same process.
"""

import asyncio
import os
import signal
import sys
from importlib import import_module
from pathlib import Path

from cli.processes import run_until_stopped
from engine.jobs import Verse
from engine.settings import load_settings


def is_released(theme):
    return Path(theme).exists()


async def perform(job):
    theme = job.request.theme
    print("started", theme, flush=True)
    if theme == "poison":
        os.kill(os.getpid(), signal.SIGKILL)
    while not is_released(theme):
        await asyncio.sleep(0.02)
    return Verse(lines=[f"a verse on {theme}"])


if __name__ == "__main__":
    bot = [import_module("bot.service").run_bot] if "serve" in sys.argv else []
    run_until_stopped(load_settings(), *bot, lambda _, queue: queue.work("verses", perform))

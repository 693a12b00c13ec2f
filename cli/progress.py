"""A long, resumable job's news, and its progress on standard error: a bar, or now and then a line for a log."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

import typer
from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn

LOG_SECONDS = 10.0


class Meter:
    def __init__(self, bar: Progress) -> None:
        self._bar, self._task = bar, bar.add_task("", total=1, left="", visible=False)
        self._stage, self._began, self._first, self._logged = "", 0.0, 0.0, 0.0

    def say(self, news: str) -> None:
        if self._bar.disable:
            typer.echo(news)
        else:
            print(news)  # to the stream that rich has taken over, which keeps it above the bar

    def progress(self, stage: str, done: float) -> None:
        now = time.monotonic()
        if stage != self._stage:
            self._stage, self._began, self._first, self._logged = stage, now, done, now - LOG_SECONDS + 1
        if done <= self._first:
            left = ""
        else:
            minutes, seconds = divmod(round((now - self._began) * (1 - done) / (done - self._first)), 60)
            left = f"about {minutes}:{seconds:02} left"
        self._bar.update(self._task, description=stage, completed=done, left=left, visible=done < 1)
        if self._bar.disable and left and done < 1 and now - self._logged >= LOG_SECONDS:
            typer.echo(f"{stage}: {done:.0%}, {left}", err=True)
            self._logged = now


@contextmanager
def metered() -> Iterator[Meter]:
    console = Console(stderr=True, soft_wrap=True)
    columns = TextColumn("{task.description}", markup=False), BarColumn(), "{task.percentage:3.0f}% {task.fields[left]}"
    shown = console.is_terminal and Console().is_terminal
    try:
        with Progress(*columns, console=console, transient=True, disable=not shown) as bar:
            yield Meter(bar)
    except KeyboardInterrupt:
        typer.echo("Stopped. The same command takes it up again.", err=True)
        raise

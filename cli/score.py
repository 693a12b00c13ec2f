"""`sixteen score`."""

import codecs
import json
import sys
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, BinaryIO

import typer

if TYPE_CHECKING:
    from engine.scorecard import Scorecard

_BAR_WIDTH = 20


def score(
    file: Annotated[Path, typer.Argument(help="A verse in UTF-8, one bar a line. - is standard input.")] = Path("-"),
    theme: Annotated[str | None, typer.Option(help="Also judge how well it keeps to this theme.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the scorecard as JSON.")] = False,
    card: Annotated[Path | None, typer.Option(metavar="PNG", help="Also draw the verse card.")] = None,
    batch: Annotated[Path | None, typer.Option(metavar="FILE", help='Score each {"lines": […]} line.')] = None,
) -> None:
    """Score a verse from 0 to 100, and show its rhymes."""
    from engine.request import Refusal

    try:
        if batch is not None:
            if card is not None or file != Path("-"):
                raise Refusal("bad_option", "--batch takes neither a verse file nor --card.")
            _score_batch(batch, theme)
            return
        scorecard = _score_file(file, theme)
        if as_json:
            print(scorecard.model_dump_json())
        else:
            _show(scorecard)
        if card is not None:
            from engine.card import draw_card

            card.write_bytes(draw_card(scorecard, scorecard.theme).png)
    except (Refusal, OSError) as error:
        typer.echo(f"{error.filename}: {error.strerror}." if isinstance(error, OSError) else str(error), err=True)
        raise typer.Exit(1) from None


def _score_file(file: Path, theme: str | None) -> "Scorecard":
    from engine.request import Refusal
    from engine.scorecard import checked_verse

    try:
        with _opened(file) as verse:
            text = verse.read().decode("utf-8-sig")
    except UnicodeDecodeError:
        text = "\0"
    if "\0" in text:
        raise Refusal("bad_option", "The verse is not UTF-8 text. Save it as UTF-8 and try again.")
    lines = checked_verse(text)  # before the models load, so that a refusal comes at once

    from engine.judge import score_verse

    return score_verse(lines, theme)


def _score_batch(file: Path, theme: str | None) -> None:
    from pydantic import ValidationError

    from engine.judge import score_verse
    from engine.request import Refusal
    from engine.scorecard import Submission

    with _opened(file) as rows:
        for row in filter(bytes.strip, rows):
            try:
                verse = Submission.model_validate_json(row.removeprefix(codecs.BOM_UTF8))
                answer = score_verse(verse.lines, verse.theme or theme).model_dump_json()
            except ValidationError as error:
                reason = f'Each line must be UTF-8 JSON like {{"lines": ["…"]}}. {error.errors()[0]["msg"]}.'
                answer = json.dumps({"error": reason})
            except Refusal as refusal:
                answer = json.dumps({"error": str(refusal)})
            print(answer, flush=True)


def _opened(file: Path) -> AbstractContextManager[BinaryIO]:
    return nullcontext(sys.stdin.buffer) if file == Path("-") else file.open("rb")


def _show(scorecard: "Scorecard") -> None:
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    from engine.card import family_colour
    from engine.scorecard import ADVICE, DEAF_TO_JOKES, multi_name

    verse = Table.grid(padding=(0, 2))
    verse.add_column(style="bold")
    verse.add_column(overflow="fold")
    verse.add_column(style="dim", justify="right")
    for line in scorecard.lines:
        text = Text(line.text)
        for mark in line.marks:
            colour, at_end = family_colour(mark.family), mark.family < len(scorecard.rhyming_letters)
            text.stylize(f"black on {colour}" if at_end else f"underline {colour}", mark.start, mark.end)
        verse.add_row(line.letter, text, str(line.syllables))

    parts = Table.grid(padding=(0, 2))
    for justify in ("left", "left", "right"):
        parts.add_column(justify=justify)
    for name, value in scorecard.parts.items():
        filled = round(value * _BAR_WIDTH / 100)
        bar = Text.assemble(("█" * filled, "cyan"), ("░" * (_BAR_WIDTH - filled), "dim"))
        parts.add_row(name.replace("_", " ").capitalize(), bar, str(value))

    console = Console(markup=False, emoji=False, highlight=False)
    console.print(verse, "", Text(f"Score {scorecard.score:.0f} / 100", "bold"), parts, "", sep="\n")
    if scorecard.rhyme_classes:
        classes = ", ".join(f"{letter} {name}韵" for letter, name in scorecard.rhyme_classes.items())
        console.print(f"Rhyme classes: {classes}. Deepest rhyme: {multi_name(scorecard.longest_rhyme)}.")
    for number in scorecard.lifted:
        console.print(f"Line {number} is from a song: {scorecard.lines[number - 1].text}", style="red")
    if scorecard.padding:
        console.print(f"Repeats or filler, by line: {', '.join(map(str, scorecard.padding))}.", style="yellow")
    console.print(f"To score higher: {ADVICE[scorecard.weakest]}")
    console.print(DEAF_TO_JOKES, style="dim")

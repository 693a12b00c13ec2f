"""`sixteen score`."""

import codecs
import json
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, BinaryIO

from typer import Argument, BadParameter, FileBinaryRead, Option, echo

if TYPE_CHECKING:
    from engine.scorecard import Scorecard

_BAR_WIDTH = 20


def score(
    file: Annotated[FileBinaryRead | None, Argument(help="UTF-8, one bar a line. Default: standard input.")] = None,
    theme: Annotated[str | None, Option(help="Also judge how well it keeps to this theme.")] = None,
    as_json: Annotated[bool, Option("--json", help="Print the scorecard as JSON.")] = False,
    card: Annotated[Path | None, Option(metavar="PNG", help="Also draw the verse card.")] = None,
    batch: Annotated[FileBinaryRead | None, Option(metavar="FILE", help='One {"lines": […]} a line.')] = None,
) -> None:
    """Score a verse from 0 to 100, and show its rhymes."""
    from cli.cores import Cores

    cores = Cores()
    if batch is not None:
        if card or file:
            raise BadParameter("--batch takes neither a verse file nor --card.")
        for row in filter(bytes.strip, batch):
            cores.take_free()
            echo(_answer(row, theme))
        return
    lines = _read_verse(file or sys.stdin.buffer)  # before the models load, so that a refusal comes at once

    from engine.card import draw_card
    from engine.judge import score_verse

    cores.take_free()
    scorecard = score_verse(lines, theme)
    if as_json:
        echo(scorecard.model_dump_json())
    else:
        _show(scorecard)
    if card is not None:
        try:
            card.write_bytes(draw_card(scorecard, scorecard.theme).png)
        except OSError as error:
            raise SystemExit(f"The card could not be saved as {card}: {error.strerror}.") from None


def _read_verse(file: BinaryIO) -> list[str]:
    from engine.request import Refusal
    from engine.scorecard import checked_verse

    text = file.read().decode("utf-8-sig", errors="replace")
    if "\ufffd" in text or "\0" in text:
        raise Refusal("bad_option", "The verse is not UTF-8 text, or has damaged characters. Save it as UTF-8.")
    return checked_verse(text)


def _answer(row: bytes, theme: str | None) -> str:
    from pydantic import ValidationError

    from engine.judge import score_verse
    from engine.request import Refusal
    from engine.scorecard import Submission

    try:
        verse = Submission.model_validate_json(row.removeprefix(codecs.BOM_UTF8))
        return score_verse(verse.lines, verse.theme or theme).model_dump_json()
    except ValidationError:
        return json.dumps({"error": 'Each line must be a JSON object in UTF-8, such as {"lines": ["one", "two"]}.'})
    except Refusal as refusal:
        return json.dumps({"error": str(refusal)})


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

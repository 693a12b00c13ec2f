"""`sixteen evaluate`."""

import json
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, get_args

from typer import Argument, BadParameter, Option, echo

from cli.extras import needing_extra

if TYPE_CHECKING:
    from engine.evaluation.report import Report

_ROWS = {
    "perplexity": ".1f",
    "perplexity_per_character": ".2f",
    "accuracy": ".1%",
    "unknown": ".1%",
    "bleu": ".1f",
    "similarity": ".2f",
    "copied": ".1%",
    "uniqueness": ".1%",
    "diversity": ".1%",
    "rhymed": ".0%",
    "multis": ".0%",
    "repeated_ends": ".1%",
    "syllable_gap": ".2f",
    "score": ".0f",
    "refused": ".0%",
    "ms": ".0f",
}


def evaluate(
    held_out: Annotated[
        list[Path] | None, Argument(help="Songs that were not trained on, for perplexity, accuracy and BLEU.")
    ] = None,
    language: Annotated[str | None, Option(metavar="en|zh", help="Default: a style's or recipe's, else en.")] = None,
    writer: Annotated[
        list[str] | None, Option(metavar="NAME|all", help="Repeat for more. Default: all, or none beside a recipe.")
    ] = None,
    style: Annotated[str | None, Option(metavar="NAME", help="Measure the writers in this style.")] = None,
    recipe: Annotated[
        list[Path] | None, Option(metavar="TOML", help="One of Li's models, trained on first use. Repeat for more.")
    ] = None,
    corpora: Annotated[Path, Option(metavar="FOLDER", help="Where the recipes' files are.")] = Path(),
    themes: Annotated[
        Path | None, Option(exists=True, dir_okay=False, help="A theme a line. Default: freestyles.")
    ] = None,
    verses: Annotated[int, Option(min=1, max=10_000, help="How many each system writes.")] = 30,
    scheme: Annotated[str | None, Option(help="As for `rap`.")] = None,
    rhyme: Annotated[str | None, Option(metavar="loose|tight|dense", help="As for `rap`.")] = None,
    samples: Annotated[int, Option(min=0, help="Verses to show from each system.")] = 1,
    plot: Annotated[Path | None, Option(metavar="PNG", dir_okay=False, help="Draw the training curves.")] = None,
    as_json: Annotated[bool, Option("--json", help="Print the report as JSON.")] = False,
) -> None:
    """Measure writers, a style or Li's models on the same requests and the same held-out songs."""
    from engine.request import VerseRequest, Writer, refusing_bad_styles, style_language
    from models.li.recipe import read_li_recipe
    from models.styles import Styles

    recipes = {path.stem: read_li_recipe(path) for path in recipe or []}
    if len(recipes) < len(set(recipe or [])):
        raise BadParameter("Two recipes have the same file name, which names their column.")
    language = style_language(Styles.configured(), style, language) if style else language
    if recipes and language not in (None, "zh"):
        raise BadParameter("Li's models write Mandarin, so they cannot be measured beside English.")
    if plot and not plot.parent.is_dir():
        raise BadParameter(f"There is no folder {plot.parent} to save the plot in.")
    options = {"language": "zh" if recipes else language, "style": style, "scheme": scheme, "rhyme": rhyme}
    shared = VerseRequest.model_validate(options)
    named = writer or ([] if recipes else ["all"])
    named = list(get_args(Writer) if "all" in named else dict.fromkeys(named))
    writers = [str(VerseRequest.model_validate({"writer": name}).writer) for name in named]

    with needing_extra("evaluate"):
        from engine.evaluation.plot import plot_curves
        from engine.evaluation.report import measure, requests_on

    with refusing_bad_styles():
        requests = requests_on(themes, verses, shared)
        report = measure(requests, writers, recipes, corpora, held_out or [], samples, partial(echo, err=True))
    echo(json.dumps(asdict(report), ensure_ascii=False) if as_json else _as_markdown(report))
    if plot:
        try:
            plot_curves(report.curves, plot)
        except OSError as error:
            raise SystemExit(f"The plot could not be saved as {plot}: {error.strerror}.") from None


def _as_markdown(report: "Report") -> str:
    systems = report.systems
    rows = [
        [name.replace("_", " "), *(format(s.figures[name], form) if name in s.figures else "" for s in systems)]
        for name, form in _ROWS.items()
        if any(name in system.figures for system in systems)
    ]
    held_out = f"{report.held_out_lines:,} held-out lines" if report.held_out_lines else "no held-out songs given"
    parts = [f"{report.verses} verses each; {held_out}.", _table(["", *(system.name for system in systems)], rows)]
    for name, curve in report.curves.items():
        if "epoch" in curve[0]:
            heading = [column.replace("_", " ") for column in curve[0]]
            parts += [f"# {name}", _table(heading, [list(map(str, epoch.values())) for epoch in curve])]
    parts += ["\n".join([f"# {system.name}", *verse]) for system in systems for verse in system.samples]
    return "\n\n".join(parts)


def _table(heading: list[str], rows: list[list[str]]) -> str:
    widths = [max(3, *map(len, column)) for column in zip(heading, *rows, strict=True)]
    lines = [heading, ["-" * width for width in widths], *rows]
    return "\n".join(f"| {' | '.join(map(str.ljust, line, widths))} |" for line in lines)

"""`sixteen train`."""

import math
from pathlib import Path
from typing import Annotated, Literal

import typer
from typer import Argument, BadParameter, Option

STYLE_MINUTES, SCRATCH_MINUTES, TRIAL_MINUTES = 1.0, 60.0, 2.0


def train(
    corpus: Annotated[
        list[Path], Argument(metavar="CORPUS...", help="Files or folders: text, .lrc, CSV, JSON or JSON Lines.")
    ],
    name: Annotated[str, Option(help="The style's name. One of that name is replaced.")],
    language: Annotated[Literal["en", "zh"] | None, Option(help="Default: the corpus's.")] = None,
    minutes: Annotated[
        float | None,
        Option(help=f"Default: {STYLE_MINUTES:g}, {SCRATCH_MINUTES:g} from scratch, {TRIAL_MINUTES:g} a trial."),
    ] = None,
    from_scratch: Annotated[
        bool, Option("--from-scratch", help="Build a whole pack by --recipe. CORPUS is the folder of its sources.")
    ] = False,
    recipe: Annotated[
        Path | None, Option(exists=True, dir_okay=False, help="Such as training/recipes/en.toml.")
    ] = None,
    search: Annotated[
        int | None, Option(min=1, metavar="N", help="Tune --recipe in N trials, and write the best as a recipe.")
    ] = None,
) -> None:
    """Train a style on your own lyrics. Run it again to resume after an interruption."""
    from cli.extras import needing_extra
    from cli.progress import metered
    from engine.settings import load_settings
    from models.styles import Styles, style_name

    if minutes is not None and not 0 < minutes < math.inf:
        raise BadParameter("It must be more than 0.", param_hint="--minutes")
    if (recipe is not None) != (from_scratch or search is not None):
        raise BadParameter("--from-scratch and --search need it, and nothing else takes it.", param_hint="--recipe")
    if recipe and not (len(corpus) == 1 and corpus[0].is_dir()):
        raise BadParameter("With a recipe, it is the one folder that holds the recipe's files.", param_hint="CORPUS")
    settings = load_settings()
    styles, name = Styles(settings.data_dir), style_name(name)
    with metered() as meter:
        if recipe is None:
            from models.training.style.run import train_style

            folder = train_style(corpus, styles, name, language, minutes or STYLE_MINUTES, meter)
        else:
            if search:
                with needing_extra("train"):
                    from models.training import tuning

                    out = settings.data_dir / "searches" / name
                    recipe = tuning.search(recipe, corpus[0], search, minutes or search * TRIAL_MINUTES, out)
                meter.say(f"The best recipe is in {recipe}.")
            if not from_scratch:
                return
            with needing_extra("train"):
                from engine.rebuild import rebuild_pack

                folder = rebuild_pack(recipe, corpus[0], styles, name, language, minutes or SCRATCH_MINUTES, meter)
    typer.echo(f"The style is in {folder}. Try: sixteen rap --style {name}")

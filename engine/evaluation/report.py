"""From what the operator asks to have measured to the whole report."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from itertools import cycle
from pathlib import Path

from engine.evaluation.held_out import read_passages
from engine.evaluation.systems import Evaluation, Result
from engine.request import Refusal, VerseRequest
from models.data_folder import DataFolder
from models.li.recipe import LiRecipe
from models.li.runs import Curve, read_text, run_recipe
from models.pack import Pack, load_pack


@dataclass
class Report:
    language: str
    style: str | None
    verses: int
    held_out_lines: int
    systems: list[Result]
    curves: dict[str, Curve]


def requests_on(themes: Path | None, count: int, shared: VerseRequest) -> list[VerseRequest]:
    """Each has its own seed, and the next theme of the file."""
    try:
        listed = list(filter(str.strip, themes.read_text(encoding="utf-8-sig").splitlines())) if themes else [""]
    except UnicodeError:
        raise Refusal("bad_option", f"{themes} is not UTF-8 text; save it again as UTF-8.") from None
    if not listed:
        raise Refusal("bad_option", f"{themes} holds no themes; write one a line.")
    own = ({"theme": theme, "seed": seed} for seed, theme in zip(range(count), cycle(listed)))
    return [VerseRequest.model_validate(shared.model_dump() | fields) for fields in own]


def measure(
    requests: list[VerseRequest],
    writers: list[str],
    recipes: dict[str, LiRecipe],
    corpora: Path,
    held_out: list[Path],
    samples: int,
    tell: Callable[[str], None],
) -> Report:
    """Without held-out files, the recipes' are used; with neither, only the verses are measured."""
    language, style = requests[0].language, requests[0].style
    pack = load_pack(language, style)
    held_out = held_out or list(dict.fromkeys(corpora / recipe.held_out for recipe in recipes.values()))
    passages = read_passages(held_out, pack.language) if held_out else []
    # Every file is read before the first long step, so that a bad one is refused at once.
    texts = {name: read_text(recipe, corpora) for name, recipe in recipes.items()}
    evaluation, results, curves = Evaluation(pack, requests, passages, samples), [], {}
    for writer in writers:
        tell(f"Measuring {writer}.")
        results.append(evaluation.of_writer(writer))
    if writers:
        curves[style or f"{language} pack"] = _pack_curve(pack)
    for name, recipe in recipes.items():
        tell(f"Measuring {name}.")
        run = run_recipe(recipe, texts[name], DataFolder().data_dir / "papers", tell)
        results.append(evaluation.of_li(name, run))
        curves[name] = run.curve
    if passages:
        results.append(evaluation.of_held_out())
    return Report(language, style, len(requests), sum(map(len, passages)), results, curves)


def _pack_curve(pack: Pack) -> Curve:
    """A style is measured before and after its training. A pack without a record of its own has the last point."""
    figures, record = pack.manifest.figures, pack.folder / "curve.json"
    if "shipped_perplexity" in figures:
        before, after = figures["shipped_perplexity"], figures["perplexity"]
        return [{"share_of_training": 0, "held_out": before}, {"share_of_training": 1, "held_out": after}]
    curve: Curve = json.loads(record.read_bytes()) if record.exists() else [figures]
    return curve

"""Build a whole pack by a recipe, as the shipped ones are built, and publish it as a style."""

import json
import shutil
from functools import partial
from pathlib import Path

from engine.request import Refusal
from engine.settings import SetupError
from engine.writing.practice import STRENGTH, VERSES, practise
from models.manifest import checksum
from models.pack import Pack
from models.styles import Styles
from models.training.assemble import assemble
from models.training.critic import train_critics
from models.training.fit import CHECKPOINTS, fit
from models.training.recipe import Recipe, corpus_files, house_texts, read_recipe
from models.training.workshop import Watcher, Workshop, open_workshop

PRACTICE_VERSES_A_MINUTE = 200  # of training, so that a trial run is not followed by six minutes of practice


def rebuild_pack(
    recipe_file: Path, corpora: Path, styles: Styles, name: str, language: str | None, minutes: float, watcher: Watcher
) -> Path:
    """`minutes` are the networks' alone. A teacher's verses are used if `corpora` has them in `taught/`."""
    recipe = read_recipe(recipe_file)
    if language not in (None, recipe.language):
        raise SetupError(f"{recipe_file} is for {recipe.language}, not {language}.")
    sources = corpus_files(corpora, (source.file for source in recipe.sources))
    taught = sorted(corpora.glob("taught/*.txt.gz"))
    with open_workshop(styles, name, repr(recipe), str([checksum(file) for file in sources + taught])) as workshop:
        prepared, weights = workshop.folder / "prepared", workshop.folder / "weights"
        if workshop.recall("prepared"):
            watcher.say("Resuming an interrupted run.")
        else:
            from models.training.prepare import prepare  # only this stage needs the `train` extra

            watcher.say("Preparing the text and the words' meanings. A shipped recipe takes about ten minutes.")
            if taught:
                shutil.copytree(corpora / "taught", prepared / "taught", dirs_exist_ok=True)
            prepare(recipe_file, corpora, house_texts(), prepared, for_teacher=False, further=None)
            workshop.note("prepared")
        lines = json.loads((prepared / "summary.json").read_bytes())["lines"]
        watcher.say("Lines kept: " + ", ".join(f"{count:,} {voice}" for voice, count in lines.items() if count) + ".")

        if not workshop.recall("fitted"):
            share = _share_left(workshop, weights / "curve.json")
            tell = partial(watcher.progress, "Learning")
            fit(recipe, prepared, weights, minutes * share, resume=weights if share < 1 else None, tell=tell)
            train_critics(recipe, prepared, weights)
            workshop.note("fitted")

        (workshop.pack / "habits.npz").unlink(missing_ok=True)
        assemble(recipe_file, prepared, weights, workshop.pack)
        _practise(Pack(workshop.pack), recipe, minutes, watcher)
        return workshop.publish(styles, name)


def _share_left(workshop: Workshop, curve: Path) -> float:
    """Of the minutes. Each run of `fit` lays its checkpoints over the share that was left to it."""
    share: float = workshop.recall("share") or 1.0
    if curve.exists():
        share *= max(1 - len(json.loads(curve.read_bytes())) / CHECKPOINTS, 0.01)
        workshop.note("share", share)
        curve.unlink()
    return share


def _practise(pack: Pack, recipe: Recipe, minutes: float, watcher: Watcher) -> None:
    verses = min(VERSES, round(PRACTICE_VERSES_A_MINUTE * minutes))
    try:
        practise(
            pack,
            house_texts() / "verses" / recipe.language,
            verses,
            STRENGTH,
            0,
            partial(watcher.progress, "Practising"),
        )
    except Refusal:
        watcher.say("The pack cannot yet write a verse on every theme, so it has no habit costs. Train it for longer.")

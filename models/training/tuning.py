"""Tune a recipe with Optuna, for the lowest perplexity on its held-out songs."""

import hashlib
import json
import math
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from statistics import geometric_mean

import optuna
import tomlkit
import torch

from models.li import lstm
from models.li.recipe import is_li_recipe, read_li_recipe
from models.li.runs import read_text
from models.manifest import PackError, checksum
from models.training.fit import fit
from models.training.pair import DIRECTIONS
from models.training.recipe import corpus_files, house_texts, read_recipe

SPREAD = 4  # a rate or a size is tried from a quarter of the recipe's to four times it
RANDOM_TRIALS = 5  # before Optuna starts to learn from them

Objective = Callable[[optuna.Trial], float]


def search(recipe_file: Path, corpora: Path, trials: int, minutes: float, out: Path) -> Path:
    """Share the minutes among the trials, and write the best recipe into the folder `out`.

    The first trial is the recipe as it stands. A search that was cut short goes on from its last whole trial.
    """
    if trials < 1 or not 0 < minutes < math.inf:
        raise PackError("A search needs at least one trial, and some minutes to share among the trials.")
    each, is_li = minutes / trials, is_li_recipe(recipe_file)
    name = _digest(recipe_file, corpora, is_li)
    if is_li:
        given, objective = _li_objective(recipe_file, corpora, each)
    else:
        given, objective = _pack_objective(recipe_file, corpora, each, out / name)
    out.mkdir(parents=True, exist_ok=True)
    study = optuna.create_study(
        storage=f"sqlite:///{out / 'trials.sqlite'}",
        study_name=f"{name}, {each:g} minutes a trial",
        sampler=optuna.samplers.TPESampler(n_startup_trials=RANDOM_TRIALS),
        load_if_exists=True,
    )
    done = study.get_trials(states=[optuna.trial.TrialState.COMPLETE])
    if not done:
        study.enqueue_trial(given)
    study.optimize(objective, max(0, trials - len(done)))
    recipe = tomlkit.parse(recipe_file.read_text(encoding="utf-8-sig"))
    recipe.update(study.best_params)
    best = out / recipe_file.with_stem(f"{recipe_file.stem}-tuned").name
    best.write_text(tomlkit.dumps(recipe), encoding="utf-8")
    return best


def _digest(recipe_file: Path, corpora: Path, is_li: bool) -> str:
    """Trials are comparable only while the recipe and its files stay the same."""
    if is_li:
        li = read_li_recipe(recipe_file)
        names = [li.corpus, li.held_out]
    else:
        names = [source.file for source in read_recipe(recipe_file).sources]
    sums = [checksum(path) for path in (recipe_file, *corpus_files(corpora, names))]
    return hashlib.sha256(str(sums).encode()).hexdigest()[:12]


def _pack_objective(recipe_file: Path, corpora: Path, minutes: float, work: Path) -> tuple[dict[str, float], Objective]:
    """Sizes are left alone: they decide a pack's speed and bulk, and a short trial always prefers small ones."""
    recipe = read_recipe(recipe_file)
    voices = {source.voice.lower() for source in recipe.sources if source.held_out}
    if not voices:
        raise PackError(f"{recipe_file} has no source with held_out = true, so trials cannot be compared.")
    if not (work / "summary.json").exists():
        from models.training.prepare import prepare  # Li's recipes need none of its libraries

        prepare(recipe_file, corpora, house_texts(), work, for_teacher=False, further=None)

    def objective(trial: optuna.Trial) -> float:
        tried = replace(
            recipe,
            learning_rate=_near(trial, "learning_rate", recipe.learning_rate),
            dropout=trial.suggest_float("dropout", 0, max(0.5, recipe.dropout)),
            weight_decay=trial.suggest_float("weight_decay", 0, max(0.3, recipe.weight_decay)),
        )
        fit(tried, work, work / "trial", minutes)
        last = json.loads((work / "trial" / "curve.json").read_bytes())[-1]
        return geometric_mean(last[f"{voice}_{direction}"] for voice in voices for direction in DIRECTIONS)

    return {name: getattr(recipe, name) for name in ("learning_rate", "dropout", "weight_decay")}, objective


def _li_objective(recipe_file: Path, corpora: Path, minutes: float) -> tuple[dict[str, float], Objective]:
    recipe = read_li_recipe(recipe_file)
    if recipe.model != "lstm":
        raise PackError(f"{recipe_file} is a Markov chain, which is counted and has nothing to tune.")
    text = read_text(recipe, corpora)
    sizes = {"embedding": recipe.embedding, "hidden": recipe.hidden}

    def objective(trial: optuna.Trial) -> float:
        tried = recipe.model_copy(
            update={"learning_rate": _near(trial, "learning_rate", recipe.learning_rate)}
            | {name: trial.suggest_int(name, -(-n // SPREAD), n * SPREAD, log=True) for name, n in sizes.items()}
        )
        torch.manual_seed(0)
        network, deadline = lstm.WindowLstm(tried, len(text.words)), time.monotonic() + 60 * minutes
        return [epoch["held_out"] for epoch in lstm.train(network, tried, text.tokens, text.held_out, deadline)][-1]

    return {"learning_rate": recipe.learning_rate, **sizes}, objective


def _near(trial: optuna.Trial, name: str, given: float) -> float:
    return trial.suggest_float(name, given / SPREAD, given * SPREAD, log=True)

"""From a recipe to a trained model. An LSTM is kept, and used again for the same recipe and text."""

import hashlib
import json
import math
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import torch
from safetensors.torch import load_file, save_file

from models.li.chain import TaggedChain, parts_of_speech
from models.li.lstm import WindowLstm, train
from models.li.recipe import LiRecipe
from models.li.text import commonest_words, read_words, stream
from models.li.windows import MEASURED_WINDOWS, WindowModel, figures_of, windows_of

Curve = list[dict[str, float]]


class Text(NamedTuple):
    words: list[str]
    tokens: list[int]
    held_out: list[int]


class Run(NamedTuple):
    model: WindowModel
    words: list[str]
    curve: Curve  # perplexities by epoch; counting a chain takes one


def read_text(recipe: LiRecipe, corpora: Path) -> Text:
    held_out = read_words(corpora / recipe.held_out, recipe.source)
    songs = read_words(corpora / recipe.corpus, recipe.source, recipe.songs)
    words = commonest_words(songs, recipe.vocabulary)
    return Text(words, stream(songs, words), stream(held_out, words))


def run_recipe(recipe: LiRecipe, text: Text, runs: Path, report: Callable[[str], None]) -> Run:
    return _counted_chain(recipe, text) if recipe.model == "markov" else _trained_lstm(recipe, text, runs, report)


def _counted_chain(recipe: LiRecipe, text: Text) -> Run:
    chain = TaggedChain(text.tokens, parts_of_speech(text.words) if recipe.tags else [""] * len(text.words))
    learned = windows_of(text.tokens, 1)[:: math.ceil(len(text.tokens) / MEASURED_WINDOWS)]
    measured = {"training": learned, "held_out": windows_of(text.held_out, 1)}
    return Run(chain, text.words, [{"epoch": 1} | figures_of(chain, measured)])


def _trained_lstm(recipe: LiRecipe, text: Text, runs: Path, report: Callable[[str], None]) -> Run:
    name = hashlib.sha256(json.dumps([recipe.model_dump(), text]).encode()).hexdigest()[:12]
    weights, figures = runs / f"li-{name}.safetensors", runs / f"li-{name}.json"
    torch.manual_seed(0)
    network = WindowLstm(recipe, len(text.words))
    if figures.exists():
        network.load_state_dict(load_file(weights))
        return Run(network, text.words, json.loads(figures.read_bytes()))
    runs.mkdir(parents=True, exist_ok=True)
    report(f"Training for {recipe.epochs} epochs on {len(text.tokens):,} tokens. The result is kept as {weights}.")
    # Adam's averages for rare words decay into denormal numbers, which a CPU is slow with.
    torch.set_flush_denormal(True)
    curve = []
    for epoch in train(network, recipe, text.tokens, text.held_out):
        curve.append(epoch)
        report(json.dumps(epoch))
    torch.set_flush_denormal(False)
    save_file(network.state_dict(), weights)
    figures.write_text(json.dumps(curve))
    return Run(network, text.words, curve)

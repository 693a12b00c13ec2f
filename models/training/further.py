"""Carry a pack's weights and word meanings over to a new order of its vocabulary, to train it further."""

from pathlib import Path

from safetensors.torch import load_file, save_file

from models.themes import Themes
from models.training.pair import DIRECTIONS


def carry_over(pack: Path, words: list[str], weights: Path) -> Themes:
    """Write the networks to `weights` with their rows in the order of `words`, and give the lexicon in that order."""
    old = Themes.load(pack)
    order = [old.ids[word] for word in words]
    weights.mkdir(exist_ok=True)
    embedding = load_file(pack / "embedding.safetensors")
    save_file({name: rows[order] for name, rows in embedding.items()}, weights / "embedding.safetensors")
    for name in (f"{direction}_lstm.safetensors" for direction in DIRECTIONS):
        network = load_file(pack / name)
        save_file(network | {"word_bias": network["word_bias"][order]}, weights / name)
    order += range(len(words), len(old.words))
    return Themes(
        [old.words[row] for row in order], old.meanings[order], old.weights[order], old.glossary, list(old.names)
    )

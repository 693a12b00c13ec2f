"""Word vectors taken from pretrained models, at training time only: what words mean, and where embeddings start."""

import json
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import load_file, save_file
from torch import Tensor
from torch.nn import functional
from transformers import AutoModel, AutoTokenizer

from models.language import Language
from models.training.glossary import english_glosses
from models.training.recipe import Recipe

SENTENCE_MODEL = "sentence-transformers/all-mpnet-base-v2"
SOUND_WIDTH = 32


@torch.no_grad()
def encoded(texts: Sequence[str], model_name: str, cache: Path) -> Tensor:
    """Centred unit vectors of short texts. They take minutes, so they are kept in `cache`."""
    vectors_file = cache / f"{Path(model_name).name}.safetensors"
    texts_file = vectors_file.with_suffix(".json")
    known: list[str] = json.loads(texts_file.read_text()) if texts_file.exists() else []
    parts = [load_file(vectors_file)["vectors"]] if known else []
    if new := sorted(set(texts) - set(known), key=len):
        tokenizer = AutoTokenizer.from_pretrained(model_name)
        model = AutoModel.from_pretrained(model_name, dtype=torch.bfloat16)
        for start in range(0, len(new), 256):
            given = tokenizer(
                new[start : start + 256], padding=True, truncation=True, max_length=12, return_tensors="pt"
            )
            parts.append((model(**given).last_hidden_state * given.attention_mask[..., None]).sum(1))
        save_file({"vectors": torch.cat(parts)}, vectors_file)
        texts_file.write_text(json.dumps(known + new))
    row = {text: index for index, text in enumerate(known + new)}
    vectors = functional.normalize(torch.cat(parts)[[row[text] for text in texts]].float(), dim=1)
    return functional.normalize(vectors - vectors.mean(0), dim=1)


def reduced(vectors: Tensor, width: int) -> Tensor:
    """The main components, half whitened so that a few do not drown the rest."""
    vectors = vectors - vectors.mean(0)
    variances, axes = torch.linalg.eigh(vectors.T @ vectors)
    return functional.normalize(vectors @ axes[:, -width:] / variances[-width:] ** 0.25, dim=1)


def meaning_vectors(words: Sequence[str], recipe: Recipe, cache: Path) -> Tensor:
    """A word of another language is understood through its English gloss as well as its own encoder."""
    if recipe.language == "en":
        return reduced(encoded(words, SENTENCE_MODEL, cache), recipe.backward.meaning)
    glosses = english_glosses()
    glossed = encoded([", ".join(glosses.get(word, [])[:2]) for word in words], SENTENCE_MODEL, cache)
    glossed *= torch.tensor([word in glosses for word in words])[:, None]
    return reduced(torch.cat([glossed, encoded(words, recipe.pretrained_model, cache)], 1), recipe.backward.meaning)


@torch.no_grad()
def starting_embedding(words: Sequence[str], meanings: Tensor, recipe: Recipe, language: Language) -> Tensor:
    """Meaning, a language model's own embedding (which knows parts of speech), and the sound of the word's end."""
    tokenizer = AutoTokenizer.from_pretrained(recipe.pretrained_model)
    table = AutoModel.from_pretrained(recipe.pretrained_model).get_input_embeddings().weight.float()
    pieces = tokenizer([f" {word}" for word in words], add_special_tokens=False).input_ids
    spelled = torch.stack([table[ids].mean(0) + table[ids[-1]] / 2 for ids in pieces])
    spelled = reduced(functional.normalize(spelled, dim=1), recipe.backward.embedding - meanings.shape[1] - SOUND_WIDTH)

    chance = np.random.default_rng(0)
    codes: dict[str, np.ndarray] = {}
    sounds = np.zeros((len(words), SOUND_WIDTH), np.float32)
    for row, word in zip(sounds, words, strict=True):
        reading = language.pronounce(word)[0]
        for feature in [f"{len(reading)} long", *(f"{back} {s.vowel}" for back, s in enumerate(reading[:-3:-1]))]:
            row += codes.setdefault(feature, chance.normal(size=SOUND_WIDTH))
    return torch.cat([0.7 * meanings, spelled, 0.4 * functional.normalize(torch.from_numpy(sounds), dim=1)], 1)

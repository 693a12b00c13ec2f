"""Train the flow model in both its forms, and measure them on held-out songs against "same as the last line"."""

import argparse
import json
from collections import Counter
from pathlib import Path
from typing import get_args

import torch
from torch.nn import functional

from models.corpus import CorpusError, read_songs
from models.corpus_cleaning import clean_song
from models.flow import Cadence, Flow, Form, cadence_of
from models.language import Language, get_language

Songs = list[list[Cadence]]
MOST_SONGS = 3000
RARE_RHYME = 0.001  # of the lines
BATCH = 256
LEARNING_RATE = 0.01


def read_cadences(path: Path, language: Language) -> Songs:
    texts = [song.text for song in read_songs(path)]
    songs = [
        [cadence_of(language.tokenise(line), language) for verse in clean_song(text, language.code) for line in verse]
        for text in texts[:: -(-len(texts) // MOST_SONGS)]
    ]
    if not (songs := [song for song in songs if len(song) > 1]):
        raise CorpusError(f"{path} holds no song of two lines or more in the language {language.code}")
    return songs


def train_flow(form: Form, songs: Songs, steps: int) -> Flow:
    torch.manual_seed(0)
    counts = Counter(line.rhyme for song in songs for line in song)
    flow = Flow(form, sorted(rhyme for rhyme, count in counts.items() if rhyme and count > RARE_RHYME * counts.total()))
    windows = [flow.windows(song) for song in songs]
    before, after = torch.cat([song[:-1] for song in windows]), torch.cat([song[1:, -1] for song in windows])
    adam = torch.optim.AdamW(flow.parameters(), LEARNING_RATE)
    schedule = torch.optim.lr_scheduler.LinearLR(adam, 1, 0, steps)
    for _ in range(steps):
        rows = torch.randint(len(before), (BATCH,))
        syllables, rhymes = flow(before[rows])
        adam.zero_grad()
        torch.autograd.backward(
            [functional.nll_loss(syllables, after[rows, 0]), functional.nll_loss(rhymes, after[rows, 1])]
        )
        adam.step()
        schedule.step()
    return flow


@torch.inference_mode()
def held_out_figures(flow: Flow, songs: Songs) -> dict[str, dict[str, float]]:
    """Over every line but a song's first: the model's figures, and those of repeating the last line's."""
    windows = [flow.windows(song) for song in songs]
    before, after = torch.cat([song[1:-1] for song in windows]), torch.cat([song[2:, -1] for song in windows])
    syllables, rhymes = flow(before)
    last = before[:, -1]

    def figures(count: torch.Tensor, rhyme: torch.Tensor, rhyme_chance: torch.Tensor) -> dict[str, float]:
        found = {
            "syllable_error": (count - after[:, 0]).abs().float().mean(),
            "rhyme_accuracy": (rhyme == after[:, 1]).float().mean(),
            "rhyme_perplexity": (-rhyme_chance.mean()).exp(),
        }
        return {name: round(float(value), 3) for name, value in found.items()}

    # To have a perplexity, the baseline keeps a rhyme as often as these songs do, and else draws one by frequency.
    kept = last[:, 1] == after[:, 1]
    share = after[:, 1].bincount(minlength=len(flow.rhymes)) / len(after)
    keeping = kept.float().mean()
    repeating = torch.where(kept, keeping, (1 - keeping) * share[after[:, 1]] / (1 - share[last[:, 1]]))
    median = (syllables.exp().cumsum(1) < 0.5).sum(1)
    return {
        "same as the last line": figures(last[:, 0], last[:, 1], repeating.log()),
        flow.form: figures(median, rhymes.argmax(1), rhymes.gather(1, after[:, 1:])),
    }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("language")
    parser.add_argument("corpus", type=Path)
    parser.add_argument("held_out", type=Path)
    parser.add_argument("--steps", type=int, default=2000)
    parser.add_argument("--out", type=Path, help="where to save the LSTM form, such as a pack's flow.safetensors")
    options = parser.parse_args()
    learned, held_out = (
        read_cadences(path, get_language(options.language)) for path in (options.corpus, options.held_out)
    )
    flows = {form: train_flow(form, learned, options.steps) for form in get_args(Form)}
    if options.out:
        flows["lstm"].save(options.out)
    table = {name: row for flow in flows.values() for name, row in held_out_figures(flow, held_out).items()}
    print(json.dumps({"lines": sum(map(len, learned)), "held_out_lines": sum(map(len, held_out)), **table}, indent=1))

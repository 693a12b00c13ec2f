"""How well a system predicts held-out passages.

Perplexity a token depends on the vocabulary and on what the model is told. Perplexity a character does not: it
counts the cost of the whole text, with the ends of its lines and the spelling of the words that a model lacks.
A pack pays for the commas too, though they are not counted as characters; Li's models are not shown them.
"""

import math
from collections import Counter
from collections.abc import Hashable, Iterable

import numpy as np
import torch

from engine.writing.writers import Writer
from models.li.runs import Run
from models.li.text import stream, without_pauses
from models.li.windows import read_windows, windows_of
from models.reader import State
from models.tokens import LINE_END, MOST_SYLLABLES, PAUSE, THING, Passage


@torch.inference_mode()
def writer_prediction(writer: Writer, passages: list[Passage]) -> dict[str, float]:
    """Lines are read last word first with their syllable count given, and the chance is shared among words that fit."""
    pack, reader = writer.pack, writer.pack.backward
    spelled = [[pack.spell_out(words) for words in passage] for passage in passages]
    songs = [
        [
            step
            for tokens, counts in passage
            for step in [
                *zip(tokens[::-1], np.cumsum(counts)[::-1].clip(max=MOST_SYLLABLES), strict=True),
                (LINE_END, 0),
            ]
        ]
        for passage in spelled
    ]
    songs.sort(key=len, reverse=True)
    plan = reader.planned_as_rap()
    lengths = torch.tensor([sounds.count("/") // 2 for sounds in pack.vocabulary.sounds])
    lengths[:THING] = MOST_SYLLABLES + 1
    lengths[THING:PAUSE] = 1
    state, earlier = reader.start(len(songs)), np.full(len(songs), LINE_END)
    nats, hits = [], []
    for place in range(len(songs[0])):
        tokens, left = np.array([song[place] for song in songs if place < len(song)]).T.copy()
        rows = np.arange(len(tokens))
        memory, chances, _ = writer.next_word(state[rows], earlier[rows], plan.expand(len(rows), -1), left)
        fitting = chances.masked_fill(lengths > torch.from_numpy(left)[:, None], -math.inf)
        words = rows[tokens != LINE_END]
        nats.append(fitting.logsumexp(1)[words] - chances[words, tokens[words]])
        hits.append(fitting.argmax(1)[words] == torch.from_numpy(tokens[words]))
        earlier = np.where(tokens == LINE_END, LINE_END, state.word[rows].clip(min=LINE_END))
        state = State(memory, rows, tokens)
    encoded = (piece for passage in passages for words in passage for piece in pack.vocabulary.encode(words))
    unknown = [text for token, text in encoded if token == THING]
    told = _nats_by_frequency(sum(counts) for passage in spelled for _, counts in passage)
    return _figures(torch.cat(nats), torch.cat(hits), unknown, told, passages)


def li_prediction(run: Run, passages: list[Passage]) -> dict[str, float]:
    passages = [list(map(without_pauses, passage)) for passage in passages]
    streams = [stream([passage], run.words)[:-1] for passage in passages]
    nats, hits = read_windows(run.model, torch.cat([windows_of(tokens, run.model.window) for tokens in streams]))
    known = set(run.words)
    unknown = [word for passage in passages for words in passage for word in words if word not in known]
    return _figures(nats, hits, unknown, 0.0, passages)


def _figures(
    nats: torch.Tensor, hits: torch.Tensor, unknown: list[str], told: float, passages: list[Passage]
) -> dict[str, float]:
    spelling = _nats_by_frequency(character for word in unknown for character in word + " ")
    characters = sum(len(word) for passage in passages for words in passage for word in without_pauses(words))
    return {
        "perplexity": math.exp(nats.mean()),
        "perplexity_per_character": math.exp((float(nats.sum()) + told + spelling) / characters),
        "accuracy": float(hits.float().mean()),
        "unknown": len(unknown) / len(nats),
    }


def _nats_by_frequency(symbols: Iterable[Hashable]) -> float:
    counts = Counter(symbols)
    total = counts.total()
    return sum(count * math.log(total / count) for count in counts.values())

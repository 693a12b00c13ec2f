"""Held-out perplexity of the three writers, on the same lines and the same vocabulary.

python -m benchmarks.perplexity en path/to/en-rap.test.jsonl.gz

Lines are read last word first with their syllable count given. The chance is shared among the words that fit what is
left, so the chain gains from the count as the LSTM does. Words outside the vocabulary are one token.
"""

import argparse
import json
import math

import numpy as np
import torch

from engine.writing.writers import Writer
from models.corpus import read_songs
from models.corpus_cleaning import clean_song
from models.lstm import Plan
from models.pack import load_pack
from models.reader import State
from models.screen import Rating, rate
from models.tokens import LINE_END, MOST_SYLLABLES, PAUSE, THING, Role, Voice


def passages(pack, path):
    """The first eight clean lines of each song, as (token, syllables left) last word first."""
    for song in read_songs(path):
        texts = [text for verse in clean_song(song.text, pack.language.code) for text in verse]
        lines = [pack.spell_out(pack.language.tokenise(text)) for text in texts if rate(text) == Rating.CLEAN]
        lines = [(tokens, counts) for tokens, counts in lines if 3 <= sum(counts) <= MOST_SYLLABLES][:8]
        steps = [[*zip(tokens[::-1], np.cumsum(counts)[::-1], strict=True), (LINE_END, 0)] for tokens, counts in lines]
        if steps:
            yield [step for line in steps for step in line]


@torch.inference_mode()
def perplexity(writer, songs):
    reader, vocabulary = writer.pack.backward, writer.pack.vocabulary
    zero, blank = torch.tensor(0), torch.zeros(reader.shape.meaning)
    plan = reader.planned(Plan(torch.tensor(Voice.RAP), zero, torch.tensor(Role.LOOSE), zero, zero, blank, blank))
    lengths = torch.tensor([sounds.count("/") // 2 for sounds in vocabulary.sounds])
    lengths[:THING] = MOST_SYLLABLES + 1
    lengths[THING:PAUSE] = 1
    songs = sorted(songs, key=len, reverse=True)
    state, earlier = reader.start(len(songs)), np.full(len(songs), LINE_END)
    nats = count = 0
    for place in range(len(songs[0])):
        tokens, left = np.array([song[place] for song in songs if place < len(song)]).T.copy()
        rows = np.arange(len(tokens))
        memory, chances, _ = writer.next_word(state[rows], earlier[rows], plan.expand(len(rows), -1), left)
        fitting = chances.masked_fill(lengths > torch.from_numpy(left)[:, None], -math.inf).logsumexp(1)
        words = rows[tokens != LINE_END]
        nats += float((fitting[words] - chances[words, tokens[words]]).sum())
        count += len(words)
        earlier = np.where(tokens == LINE_END, LINE_END, state.word[rows].clip(min=LINE_END))
        state = State(memory, rows, tokens)
    return round(math.exp(nats / count), 1)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("language")
    parser.add_argument("corpus")
    options = parser.parse_args()
    pack = load_pack(options.language)
    songs, size = list(passages(pack, options.corpus)), len(pack.vocabulary.words)
    tokens = [token for song in songs for token, _ in song if token != LINE_END]
    figures = {name: perplexity(Writer(pack, name, size), songs) for name in ("markov", "lstm", "hybrid")}
    print(
        json.dumps({"vocabulary": size, "tokens": len(tokens), "unknown": tokens.count(THING) / len(tokens), **figures})
    )

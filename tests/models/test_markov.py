import numpy as np
import pytest

from models.markov import Markov
from models.tokens import LINE_END

SIZE = 12


def chances(chain, earlier, later):
    logits = chain.frequency[None].copy()
    chain.add_lifts(logits, np.array([earlier]), np.array([later]), 1.0)
    return np.exp(logits[0]) / np.exp(logits[0]).sum()


def test_lines_are_read_last_word_first(tmp_path):
    Markov.train([[[5, 6, 7]]] * 6 + [[[8, 6, 9]]] * 6, SIZE).save(tmp_path / "chain.npz")
    chain = Markov.load(tmp_path / "chain.npz")
    assert chances(chain, 7, 6)[5] > 0.85
    assert chances(chain, 9, 6)[8] > 0.85
    assert chances(chain, LINE_END, LINE_END)[[7, 9]].sum() > 0.85
    assert chain.opening_lifts.nonzero()[0].tolist() == [5, 8]


def test_what_only_one_song_says_is_not_kept():
    chain = Markov.train([[[5, 6, 7]] * 50, [[8, 9]], [[8, 9]]], SIZE)
    assert chances(chain, 7, 6) == pytest.approx(np.exp(chain.frequency))
    assert chances(chain, LINE_END, 9).argmax() == 8

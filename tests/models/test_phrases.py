import numpy as np
import pytest

from models.phrases import Phrases
from models.tokens import LINE_END


@pytest.fixture
def phrases(tmp_path):
    Phrases.build([[10, 11, 12, 13], [20, 11, 12, 23]]).save(tmp_path / "phrases.npz")
    return Phrases.load(tmp_path / "phrases.npz")


def test_a_run_of_four_is_more_familiar_than_one_of_three(phrases):
    whole, spliced, unknown = phrases.familiarity(np.array([10, 20, 30]), [11, 12, 13])
    assert whole == pytest.approx(1)
    assert whole > spliced > unknown == 0


def test_the_edges_of_a_line_count_and_no_run_crosses_them(phrases):
    assert phrases.familiarity(np.array([12, 11]), [13, LINE_END, LINE_END]) == pytest.approx([1, 0])
    assert phrases.familiarity(np.array([LINE_END, 13]), [20, 11, 12]) == pytest.approx([1, 0])

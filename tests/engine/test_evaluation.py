import math

import pytest
import torch

from engine.evaluation.held_out import read_passages
from engine.evaluation.prediction import li_prediction, writer_prediction
from engine.evaluation.verses import likeness, verse_figures
from engine.writing.writers import Writer
from models.corpus import CorpusError
from models.language import get_language
from models.li.runs import Run
from models.li.text import MARKS
from models.pack import load_pack

VERSE = [
    "I keep a lantern by the gate",
    "The postman is a little late",
    "A heron stands there",
    "I keep a lantern by the gate",
]


def test_the_figures_of_a_verse_are_those_counted_by_eye():
    figures = verse_figures([VERSE], load_pack("en"))
    expected = {"uniqueness": 3 / 4, "diversity": 14 / 20, "rhymed": 3 / 4, "repeated_ends": 1 / 4, "syllable_gap": 2}
    assert {name: figures[name] for name in expected} == pytest.approx(expected)


def test_likeness_runs_from_nothing_shared_to_the_same_text():
    assert likeness([VERSE], VERSE) == pytest.approx({"bleu": 100, "similarity": 1})
    assert likeness([["Purple engines hum all night"]], VERSE) == {"bleu": 0, "similarity": 0}
    assert 0 < likeness([["I keep a heron by the gate"]], VERSE)["bleu"] < 100


def test_perplexity_a_character_pays_for_line_ends_and_for_spelling_unknown_words():
    def uniform(windows):
        return torch.zeros(len(windows), 4)

    uniform.window = 2
    figures = li_prediction(Run(uniform, [*MARKS, "小猫"], []), [[["小猫", ",", "跳舞"]]])

    # Three tokens out of four, then two characters and a word's end out of three, over four characters.
    assert (figures["perplexity"], figures["unknown"]) == pytest.approx((4, 1 / 3))
    assert figures["perplexity_per_character"] == pytest.approx(math.pow(4**3 * 3**3, 1 / 4))


@pytest.mark.parametrize("name", ["markov", "hybrid"])
def test_a_writer_predicts_sentences_better_than_their_words_backwards(name):
    pack = load_pack("en")
    writer, lines = Writer(pack, name, len(pack.vocabulary.words)), list(map(pack.language.tokenise, VERSE[:3]))
    forwards, backwards = (writer_prediction(writer, [[line[::step] for line in lines]]) for step in (1, -1))
    assert 2 * forwards["perplexity"] < backwards["perplexity"]


def test_held_out_lines_are_clean_and_in_one_language(tmp_path):
    (tmp_path / "song.txt").write_text("小猫喜欢跳舞，小狗也是\n听听我的flow吧朋友\n你他妈的给我走开\n我们一起回家\n")
    [passage] = read_passages([tmp_path / "song.txt"], get_language("zh"))
    assert ["".join(line) for line in passage] == ["小猫喜欢跳舞,小狗也是", "我们一起回家"]
    with pytest.raises(CorpusError, match="in the language en"):
        read_passages([tmp_path / "song.txt"], get_language("en"))

from pathlib import Path

import pytest
import torch

from models.corpus import CorpusError
from models.li.chain import TaggedChain
from models.li.recipe import read_li_recipe
from models.li.runs import read_text, run_recipe
from models.li.windows import sample_lines
from models.manifest import PackError
from models.tokens import LINE_END, THING, VERSE_END
from tests.li_corpus import write_li_corpus


@pytest.fixture
def corpora(tmp_path):
    return write_li_corpus(tmp_path)


def test_the_shipped_recipe_is_the_papers():
    recipe = read_li_recipe(Path(__file__).parents[2] / "training/recipes/li-lstm.toml")
    given = recipe.embedding, recipe.hidden, recipe.vocabulary, recipe.learning_rate, recipe.batch, recipe.epochs
    assert given == (128, 256, 10_000, 0.001, 64, 6)


def test_the_text_is_one_sources_words_with_lines_and_songs_marked(corpora):
    recipe = read_li_recipe(corpora / "lstm.toml")
    words, tokens, held_out = read_text(recipe, corpora)

    assert "喜欢" in words and "火车" not in words
    assert (tokens.count(VERSE_END), tokens.count(LINE_END), held_out.count(THING)) == (20, 80, 1)
    with pytest.raises(CorpusError, match="whose source is nobody"):
        read_text(recipe.model_copy(update={"source": "nobody"}), corpora)


def test_an_unseen_pair_is_likelier_when_its_tags_have_stood_together():
    cat, dog, fox, runs, sings, hops = range(6)
    chain = TaggedChain([cat, runs, dog, sings, fox, hops] * 3, ["n", "n", "n", "v", "v", "v"])

    chances = chain(torch.arange(6)[:, None]).exp()

    assert chances.sum(1) == pytest.approx([1] * 6)
    assert chances[cat, runs] > chances[cat, sings] > 2 * chances[cat, dog] > 0


def test_the_lstm_learns_is_kept_and_samples_within_bounds(corpora):
    recipe, said = read_li_recipe(corpora / "lstm.toml"), []
    text = read_text(recipe, corpora)

    first, again = (run_recipe(recipe, text, corpora / "runs", said.append) for _ in range(2))

    assert first.curve == again.curve and len(said) == 1 + recipe.epochs
    assert first.curve[-1]["training"] < min(first.curve[0]["running"], first.curve[-1]["held_out"], 2)
    barred = torch.tensor([word == "唱歌" for word in text.words])
    lines = sample_lines(first.model, 6, barred, seed=1)
    assert lines == sample_lines(again.model, 6, barred, seed=1)
    assert len(lines) == 6 and all(line and min(line) > THING and not barred[line].any() for line in lines)


@pytest.mark.parametrize(
    ("change", "says"), [("hiden = 3", "hiden"), ("vocabulary = 0", "vocabulary"), ("= 3", "not TOML")]
)
def test_a_bad_recipe_is_refused_with_its_cause(corpora, change, says):
    (corpora / "bad.toml").write_text((corpora / "chain.toml").read_text() + change)
    with pytest.raises(PackError, match=says):
        read_li_recipe(corpora / "bad.toml")

import shutil
import sys
from types import SimpleNamespace

import optuna
import pytest

from models.li.recipe import read_li_recipe
from models.manifest import PackError
from models.training.recipe import read_recipe
from models.training.tuning import search
from tests.li_corpus import write_li_corpus
from tests.models.test_training import prepared  # noqa: F401

SHAPE = "{ embedding = 16, meaning = 8, hidden = 16, layers = 1 }"
PACK_RECIPE = f"""language = "en"
sources = [{{ file = "verses.txt", voice = "house", held_out = true }}]
vocabulary = 20
lexicon = 20
pretrained_model = ""
teacher_reads = []
teacher_line_end = ""
backward = {SHAPE}
forward = {SHAPE}
dropout = 0.1
learning_rate = 0.02
weight_decay = 0.0
passages = 4
mix = {{ rap = 1.0 }}
house_epochs = 2
graded_epochs = 2
"""


def trials_in(folder):
    storage = f"sqlite:///{folder / 'trials.sqlite'}"
    [name] = optuna.get_all_study_names(storage)
    return optuna.load_study(study_name=name, storage=storage).trials


def test_a_search_starts_from_the_recipe_goes_on_where_it_stopped_and_writes_the_best(tmp_path):
    corpora, out = write_li_corpus(tmp_path), tmp_path / "out"

    search(corpora / "lstm.toml", corpora, 1, 1, out)
    best = search(corpora / "lstm.toml", corpora, 3, 3, out)

    trials = trials_in(out)
    assert len(trials) == 3 and trials[0].params == {"learning_rate": 0.03, "embedding": 8, "hidden": 16}
    winner = min(trials, key=lambda trial: trial.value)
    assert read_li_recipe(best) == read_li_recipe(corpora / "lstm.toml").model_copy(update=winner.params)
    assert best.read_text().startswith("# A tiny one.")


def test_a_packs_recipe_is_prepared_once_and_tuned(prepared, tmp_path_factory, monkeypatch):  # noqa: F811
    calls, out = [], tmp_path_factory.mktemp("out")

    def prepare(recipe_file, corpora, texts, work, **options):
        """The real one downloads a pretrained model."""
        calls.append(shutil.copytree(prepared, work))
        (work / "summary.json").touch()

    monkeypatch.setitem(sys.modules, "models.training.prepare", SimpleNamespace(prepare=prepare))
    (prepared / "pack.toml").write_text(PACK_RECIPE)

    search(prepared / "pack.toml", prepared, 1, 0.001, out)
    best = read_recipe(search(prepared / "pack.toml", prepared, 2, 0.002, out))

    winner = min(trials_in(out), key=lambda trial: trial.value)
    assert len(calls) == 1 and len(trials_in(out)) == 2
    assert {name: getattr(best, name) for name in ("learning_rate", "dropout", "weight_decay")} == winner.params


@pytest.mark.parametrize(
    ("recipe", "trials", "says"), [("chain", 1, "nothing to tune"), ("lstm", 0, "one trial"), ("gone", 1, "be read")]
)
def test_a_search_that_cannot_run_says_why(tmp_path, recipe, trials, says):
    with pytest.raises(PackError, match=says):
        search(write_li_corpus(tmp_path) / f"{recipe}.toml", tmp_path, trials, 1, tmp_path / "out")

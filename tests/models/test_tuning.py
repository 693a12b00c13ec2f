import optuna
import pytest

from models.li.recipe import read_li_recipe
from models.manifest import PackError
from models.training.tuning import search
from tests.li_corpus import write_li_corpus


def trials_in(folder):
    storage = f"sqlite:///{folder / 'trials.sqlite'}"
    [name] = optuna.get_all_study_names(storage)
    return optuna.load_study(study_name=name, storage=storage).trials


def test_a_search_starts_from_the_recipe_goes_on_where_it_stopped_and_writes_the_best(tmp_path):
    corpora, out = write_li_corpus(tmp_path), tmp_path / "out"

    search(corpora / "lstm.toml", corpora, 1, 1, out)
    best = search(corpora / "lstm.toml", corpora, 3, 1, out)

    trials = trials_in(out)
    assert len(trials) == 3 and trials[0].params == {"learning_rate": 0.03, "embedding": 8, "hidden": 16}
    winner = min(trials, key=lambda trial: trial.value)
    assert read_li_recipe(best) == read_li_recipe(corpora / "lstm.toml").model_copy(update=winner.params)
    assert best.read_text().startswith("# A tiny one.")


@pytest.mark.parametrize(
    ("recipe", "trials", "says"), [("chain", 1, "nothing to tune"), ("lstm", 0, "one trial"), ("gone", 1, "be read")]
)
def test_a_search_that_cannot_run_says_why(tmp_path, recipe, trials, says):
    with pytest.raises(PackError, match=says):
        search(write_li_corpus(tmp_path) / f"{recipe}.toml", tmp_path, trials, 1, tmp_path / "out")

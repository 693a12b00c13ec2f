import random
import shutil
from itertools import product

import pytest

from models.language import get_language
from models.manifest import PACKS
from models.pack import load_pack
from models.screen import unfit_for_clean_verse
from models.training.style import run
from models.training.style.networks import Adaptation

PARTS = (
    ["I row the", "We paint the", "You mend the", "They moor the"],
    ["zorbin", "ferry", "barge"],
    ["beside the harbour wall", "under the lighthouse", "and drink whiskey", "before the herring come"],
    ["at dawn", "in the fog"],
)
BARS = [" ".join(parts) for parts in product(*PARTS)]
random.Random(0).shuffle(BARS)
RECIPE = PACKS.parents[1] / "training" / "recipes" / "en.toml"


def test_a_notebook_becomes_a_style_through_an_interruption(sixteen, tmp_path, monkeypatch):
    (tmp_path / "notebook.txt").write_text("\n".join([*BARS, "[Chorus]", BARS[0]]))
    for name, value in {"SAVE_SECONDS": 0, "FEWEST_STEPS": 3, "PASSES": 0, "PASSAGES_A_STEP": 4}.items():
        monkeypatch.setattr(run, name, value)
    learn, paces = Adaptation.learn, []

    def interrupted_once(self, first_lines, pace):
        paces.append(round(pace, 2))
        if len(paces) == 2:
            raise KeyboardInterrupt
        learn(self, first_lines, pace)

    monkeypatch.setattr(Adaptation, "learn", interrupted_once)
    command = ("train", "notebook.txt", "--name", "Harbour", "--minutes", 60)

    status, said = sixteen(*command)
    assert status == 130 and "Kept 96 lines and dropped 2" in said and "English" in said
    assert "no style called harbour" in sixteen("rap", "--style", "harbour")[0]
    status, said = sixteen(*command)
    assert status == 0 and "Resuming" in said and paces == [1, 0.67, 0.67, 0.33]

    base, style = load_pack("en"), load_pack("en", "harbour")
    assert style.manifest.figures["perplexity"] < 0.8 * style.manifest.figures["shipped_perplexity"]
    sayable = style.vocabulary.words[: style.vocabulary.clean]
    assert "zorbin" in sayable and "zorbin" not in base.vocabulary.ids and "whiskey" not in sayable
    assert style.themes.words[: len(style.vocabulary.words)] == style.vocabulary.words
    assert all(map(style.fingerprints.repeats, BARS)) and not base.fingerprints.repeats(BARS[0])
    assert all(inherited in style.fingerprints for inherited in base.fingerprints.hashes()[::1000].tolist())

    monkeypatch.setattr("models.pack._shipped_pack", None)  # as if a release had replaced it
    lines = [
        line
        for seed in range(3)
        for line in sixteen("rap", "--style", "harbour", "--bars", 4, "--seed", seed)[1].splitlines()
    ]
    words = {word for line in lines for word in get_language("en").tokenise(line)}
    assert len(lines) == 12 and not any(map(unfit_for_clean_verse, lines))
    assert words & {"zorbin", "ferry", "barge", "harbour", "lighthouse", "herring"}


@pytest.mark.parametrize(
    ("text", "options", "says"),
    [
        ("\n".join(BARS[:5] * 20), (), "needs 40 different lines of English. Kept 5 lines and dropped 95"),
        (
            "\n".join(f"kleine {a}{b}ung fliegt schnell heute" for a, b in product("bdfgklm", "aeiouyr")),
            (),
            "not read as",
        ),
        ("\n".join(BARS), ("--name", "../up"), "A style's name"),
        ("\n".join(BARS), ("--minutes", "nan"), "more than 0"),
        ("\n".join(BARS), ("--from-scratch",), "--recipe"),
        ("\n".join(BARS), ("--from-scratch", "--recipe", RECIPE), "lacks the recipe's en-rap.train"),
        ("\n".join(BARS), ("--from-scratch", "--recipe", "lyrics/a.txt"), "not TOML"),
    ],
    ids=range(7),
)
def test_bad_input_is_refused_with_its_cause_and_makes_no_style(sixteen, tmp_path, text, options, says):
    (tmp_path / "lyrics").mkdir()
    (tmp_path / "lyrics" / "a.txt").write_text(text)

    status, said = sixteen("train", "lyrics", "--name", "mine", *options)

    assert status and says in f"{status} {said}"
    assert not list(tmp_path.glob("data/styles/[!.]*"))


def test_a_search_hands_its_best_recipe_to_the_rebuild(sixteen, tmp_path, monkeypatch):
    calls = []

    def search(recipe, corpora, trials, minutes, out):
        calls.append((recipe, trials, minutes))
        return shutil.copy(recipe, tmp_path / "tuned.toml")

    monkeypatch.setattr("models.training.tuning.search", search)
    monkeypatch.setattr("engine.rebuild.rebuild_pack", lambda recipe, *_: calls.append(recipe))
    command = ("train", ".", "--name", "mine", "--recipe", RECIPE, "--search", 3)

    assert "tuned.toml" in sixteen(*command)[1] and sixteen(*command, "--from-scratch")[0] == 0
    assert calls == [(RECIPE, 3, 6), (RECIPE, 3, 6), tmp_path / "tuned.toml"]

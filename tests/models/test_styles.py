import json
import weakref
from pathlib import Path

import numpy as np
import pytest

from engine.jobs import VerseJob
from engine.request import Refusal, VerseRequest
from engine.tasks import perform
from models.manifest import FORMAT_VERSION, PACKS, read_manifest
from models.markov import Markov
from models.pack import STYLES_IN_MEMORY, load_pack
from models.styles import StyleError, Styles, style_name
from models.training.style.chain import mixed_chain
from models.training.style.words import NEW


@pytest.fixture
def styles(tmp_path, monkeypatch):
    """Its packs have one small part, which is never parsed."""
    monkeypatch.setenv("SIXTEEN_DATA_DIR", str(tmp_path))
    monkeypatch.setattr("models.pack._loaded_whole", lambda pack: pack)
    return Styles(tmp_path)


def publish(styles, name, content="first"):
    (pack := styles.workshop(name) / content).mkdir(parents=True)
    read_manifest(PACKS / "en").save(pack)
    (pack / "part").write_text(content)
    return styles.publish(name, pack)


def content_of(name):
    return (load_pack("en", name).folder / "part").read_text()


@pytest.mark.parametrize("typed", ["", "..", "../x", "a/b", "a\\b", "/x", ".training", "a.b", "．．", "a\0", "x" * 41])
def test_a_name_is_never_a_path(typed):
    with pytest.raises(StyleError):
        style_name(typed)


def test_a_style_trained_again_is_noticed_and_its_old_files_go(styles):
    folder = publish(styles, "Old School")
    assert load_pack("en", "old-school") is load_pack("en", " OLD  school")

    publish(styles, "old-school", "second")

    assert content_of("old-school") == "second" and len(list(folder.iterdir())) == 2


def test_publishing_that_is_cut_short_leaves_the_old_style_whole(styles, monkeypatch):
    def power_cut(*_):
        raise KeyboardInterrupt

    publish(styles, "mine")
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Path, "replace", power_cut)
        publish(styles, "mine", "second")

    assert content_of("mine") == "first"


def test_only_a_few_styles_stay_in_memory(styles):
    held = []
    for number in range(STYLES_IN_MEMORY + 1):
        pack = load_pack("en", publish(styles, f"style-{number}").name)
        pack.derived["a cycle"] = pack
        held.append(weakref.ref(pack))
    assert [pack() is not None for pack in held] == [False] + [True] * STYLES_IN_MEMORY


@pytest.mark.parametrize(
    ("file", "content", "cause"),
    [
        ("*/part", "firs", "damaged part"),
        ("manifest.json", "", "no readable manifest"),
        ("manifest.json", json.dumps({"format_version": FORMAT_VERSION + 1}), "newer Sixteen"),
    ],
)
def test_a_damaged_or_newer_style_is_refused_by_name_and_the_rest_work(styles, file, content, cause):
    next(publish(styles, "bad").glob(file)).write_text(content)
    publish(styles, "good")

    with pytest.raises(Refusal, match=f"style bad.*{cause}") as refusal:
        perform(VerseJob(request=VerseRequest(style="bad")))

    assert refusal.value.code == "damaged_style" and content_of("good") == "first"


def test_a_mixed_chain_knows_both_texts_under_the_new_numbers():
    base = Markov.train([[[5, 6, 7]]] * 3000, 8)
    own = Markov.train([[[6, 5, 8]]] * 3000, 9)

    mixed = mixed_chain(own, base, np.array([0, 1, 2, 3, 4, 5, NEW, 6, 7]))

    logits = np.zeros((2, 9), np.float32)
    mixed.add_lifts(logits, np.array([8, 8]), np.array([7, 5]), 1.0)
    assert logits.argmax(1).tolist() == [5, 6]

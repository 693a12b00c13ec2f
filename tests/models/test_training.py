import numpy as np
import pytest
import torch
from safetensors.torch import load_file

from models.language import get_language
from models.lstm import Shape
from models.pack import load_pack
from models.themes import Themes
from models.tokens import LINE_END, MARKERS, NAME, THING, VERSE_END, Move, Role, Voice
from models.training.columns import write_passages
from models.training.critic import train_critics
from models.training.fit import fit
from models.training.further import carry_over
from models.training.pair import Pair, held_out_figures
from models.training.passages import Passages
from models.training.recipe import Recipe
from models.training.songs import graded_songs, house_songs
from models.vocabulary import Vocabulary

WORDS = [
    *MARKERS,
    *["the", "kettle", "sings", "a", "song", "i", "sip", "it", "all", "day", "long", "pours", "tea", "for", "me"],
]
VERSE = (
    "# tea | Ola\nwhen: The kettle sings a song\nI sip it all day long\nOla pours oolong tea\nA kettle all for me\n\n"
)


@pytest.fixture
def prepared(tmp_path):
    (tmp_path / "verses.txt").write_bytes(b"\xef\xbb\xbf" + (VERSE * 8).replace("\n", "\r\n").encode())
    songs = list(house_songs(tmp_path, get_language("en")))
    songs += [songs[0]._replace(voice=Voice.RAP), songs[0]._replace(held_out=True)]
    (tmp_path / "graded").mkdir()
    (tmp_path / "graded" / "verses.txt").write_text("# tea\n3 I sip it all day\n0 Day all it a a\n" * 4)
    graded = list(graded_songs(tmp_path / "graded", get_language("en")))
    songs += [song._replace(held_out=at == 0) for at, song in enumerate(graded)]
    chance, size = np.random.default_rng(0), len(WORDS)
    weights = (np.arange(size) >= len(MARKERS)).astype(np.float32)
    themes = Themes(WORDS, chance.normal(size=(size, 8)).astype(np.float32), weights, {}, [])
    vocabulary = Vocabulary(WORDS, WORDS, [1] * size, [1] * size, [""] * size, size)
    write_passages(songs, vocabulary, themes, get_language("en"), tmp_path / "passages.npz")
    np.savez(tmp_path / "start.npz", embedding=chance.normal(size=(size, 16)))
    return tmp_path


def test_a_passage_is_read_last_word_first_with_its_plan(prepared):
    passages = Passages(prepared / "passages.npz", torch.device("cpu"))
    given, wanted, targets, _ = passages.batch(passages.first_lines(Voice.HOUSE, True), backward=True, training=False)
    ids = {word: token for token, word in enumerate(WORDS)}
    assert targets[:6].tolist() == [*(ids[word] for word in ["song", "a", "sings", "kettle", "the"]), LINE_END]
    assert given.syllables_left[0, :6].tolist() == [6, 5, 4, 3, 1, 0]
    assert given.word[0, : len(wanted)].tolist() == [VERSE_END, *targets[:-1].tolist()]
    assert (given.plan.partner[0, 6], given.plan.role[0, 6]) == (ids["song"], Role.ANSWERS)
    assert targets[13:17].tolist() == [ids["tea"], THING, ids["pours"], NAME]
    assert targets[-1] == VERSE_END
    assert given.plan.move[0, : len(wanted)].tolist() == [Move.WHEN] * 13 + [Move.NONE] * (len(wanted) - 13)


def test_a_couplet_is_read_alone_and_none_runs_into_the_next_verse(prepared):
    passages = Passages(prepared / "passages.npz", torch.device("cpu"))
    couplets = passages.couplets(passages.first_lines(Voice.HOUSE, False)[:1])
    given, _, _, lines = passages.batch(couplets[1:2], backward=True, training=False, span=2)
    assert couplets.tolist() == [0, 2, 0, 0]
    assert (given.word[0, 0], lines.unique().tolist()) == (VERSE_END, [2, 3])


def test_a_cue_is_shown_until_it_is_said(prepared):
    torch.manual_seed(0)
    passages = Passages(prepared / "passages.npz", torch.device("cpu"))
    given, wanted, targets, _ = passages.batch(passages.first_lines(Voice.HOUSE, False), backward=True, training=True)
    cues = given.plan.cue.flatten()[wanted]
    last_shown = (cues[:-1] > 0) & (cues[1:] == 0)
    assert last_shown.any()
    assert torch.equal(cues[:-1][last_shown], targets[:-1][last_shown])


def test_the_forward_network_is_never_shown_a_cue(prepared):
    passages = Passages(prepared / "passages.npz", torch.device("cpu"))
    plan = passages.batch(passages.first_lines(Voice.HOUSE, False), backward=False, training=True).given.plan
    assert not plan.cue.any()


def test_training_learns_and_its_saved_weights_resume(prepared):
    shape = Shape(embedding=16, meaning=8, hidden=32, layers=2)
    recipe = Recipe("en", [], len(WORDS), len(WORDS), "", [], "", shape, shape, 0.0, 0.02, 0.0, 4, {"rap": 1}, 2, 30)
    fit(recipe, prepared, prepared / "out", steps=40)
    pair = Pair.loaded(recipe, prepared / "out")
    figures = held_out_figures(pair, Passages(prepared / "passages.npz", torch.device("cpu")))
    assert max(figures["house_backward"], figures["house_forward"]) < len(WORDS) / 3
    assert figures["critic_forward"] > 0.8


def test_critics_trained_afresh_learn_the_grades_and_leave_the_networks_alone(prepared, monkeypatch):
    monkeypatch.setattr("models.training.critic.EPOCHS", 3000)
    shape = Shape(embedding=16, meaning=8, hidden=32, layers=2)
    recipe = Recipe("en", [], len(WORDS), len(WORDS), "", [], "", shape, shape, 0.0, 0.02, 0.0, 4, {"rap": 1}, 0, 0)
    fit(recipe, prepared, prepared / "out", steps=6)
    before = load_file(prepared / "out" / "forward_lstm.safetensors")["project.weight"].clone()
    train_critics(recipe, prepared, prepared / "out")
    pair = Pair.loaded(recipe, prepared / "out").eval()
    passages = Passages(prepared / "passages.npz", torch.device("cpu"))
    good, broken = pair.read("forward", passages, passages.first_lines(Voice.HOUSE, True, graded=True)).praise
    assert good > broken + 0.5
    assert torch.equal(load_file(prepared / "out" / "forward_lstm.safetensors")["project.weight"], before)


def test_a_blank_is_read_as_an_unknown_word_and_is_the_lines_cue(tmp_path):
    torch.manual_seed(0)
    (tmp_path / "verses.txt").write_text("# song\nI sip ___ all day long\nThe kettle sings for me\n" * 40)
    size, english = len(WORDS), get_language("en")
    themes = Themes(WORDS, np.eye(size, dtype=np.float32), np.ones(size, np.float32), {}, [])
    vocabulary = Vocabulary(WORDS, WORDS, [1] * size, [1] * size, [""] * size, size)
    write_passages(list(house_songs(tmp_path, english)), vocabulary, themes, english, tmp_path / "passages.npz")
    passages = Passages(tmp_path / "passages.npz", torch.device("cpu"))
    given, _, targets, _ = passages.batch(passages.first_lines(Voice.HOUSE, False), backward=True, training=True)
    assert targets[3] == THING
    assert (given.plan.cue[:, 0] == THING).sum() > 20


def test_a_possessive_of_a_name_is_read_as_the_name(tmp_path):
    (tmp_path / "verses.txt").write_text("# birthday | Ola\nToday is Ola's day\n")
    (song,) = house_songs(tmp_path, get_language("en"))
    assert song.lines[0].words == ["today", "is", MARKERS[NAME], "day"]


def test_a_pack_carried_to_another_word_order_reads_a_word_as_before(tmp_path):
    pack = load_pack("en")
    words = [*MARKERS, *reversed(pack.vocabulary.words[len(MARKERS) :])]
    themes = carry_over(pack.folder, words, tmp_path)
    old, new = pack.vocabulary.ids["river"], words.index("river")
    for name, rows in (("embedding", "embedding"), ("embedding", "embedding.scale"), ("backward_lstm", "word_bias")):
        before, after = (load_file(folder / f"{name}.safetensors")[rows] for folder in (pack.folder, tmp_path))
        assert torch.equal(before[old], after[new])
    assert themes.ids["river"] == new
    assert themes.vector(["river", "espresso"]) == pytest.approx(pack.themes.vector(["river", "espresso"]), abs=0.01)

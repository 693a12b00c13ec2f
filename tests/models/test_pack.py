import json

import pytest
import torch

from models.int8 import quantised
from models.lstm import Inputs, Network, Plan, Shape
from models.manifest import FORMAT_VERSION, PACKS, PackError
from models.pack import Pack, load_pack
from models.reader import Reader, Script
from models.screen import Rating, rate, unfit_for_clean_verse
from models.tokens import LINE_END, MARKERS, VERSE_END


@torch.no_grad()
def test_the_int8_reader_agrees_with_the_network_that_was_trained():
    torch.manual_seed(0)
    shape = Shape(embedding=32, meaning=8, hidden=48, layers=2)
    network, embedding = Network(shape, 40).eval(), torch.randn(40, 32) / 32**0.5
    for layer in network.layers:
        for weight in layer.parameters():
            weight *= 3
    network.critic.weigh.normal_()
    stored = quantised({"embedding": embedding})
    reader = Reader(quantised(network.state_dict()), stored, shape)
    plan = Plan(*map(torch.tensor, (3, 0, 2, 4, 9, 0)), torch.zeros(8), torch.randn(8) / 3)
    lines = [[7, 12, 30, 8, 21], [11, 6]]

    scripts = [Script(line, [1] * len(line), reader.planned(plan)) for line in lines]
    reading = reader.read(reader.start(2), scripts, 40)
    for line, found, praise in zip(lines, reading.nats, reading.praise, strict=True):
        given = Inputs(torch.tensor([[VERSE_END, *line]]), torch.arange(len(line), -1, -1)[None], plan)
        features = network(given, embedding, torch.arange(len(line) + 1))
        expected = -network.logits(features, embedding).log_softmax(1)
        assert float(praise) == pytest.approx(float(network.critic(features).sum()), abs=0.05)
        assert found[: len(line)] == pytest.approx(expected[range(len(line)), line], abs=0.05)
        assert found[len(line)] < expected[-1, LINE_END]


@pytest.mark.parametrize("code", ["en", "zh"])
def test_a_shipped_pack_is_small_and_cannot_say_what_it_must_not(code):
    assert sum(file.stat().st_size for file in (PACKS / code).iterdir()) <= 40_000_000
    vocabulary = load_pack(code).vocabulary
    assert not any(map(unfit_for_clean_verse, vocabulary.words[len(MARKERS) : vocabulary.clean]))
    assert all(rate(word) < Rating.FORBIDDEN for word in vocabulary.words)


@pytest.mark.parametrize(("code", "line"), [("en", "we walked down to the river"), ("zh", "我们一起走到了河边")])
def test_words_in_order_surprise_less_than_words_reversed(code, line):
    pack = load_pack(code)
    words = pack.language.tokenise(line)
    [[ordered], [_, backwards]] = pack.surprise([[words], [words[:2], words[::-1]]])
    assert len(ordered) == len(backwards) == len(words)
    assert sum(ordered) + 5 < sum(backwards)


def test_related_words_mean_nearly_the_same():
    themes = load_pack("en").themes
    violin, cello, sandwich = (themes.vector([word]) for word in ("violin", "cello", "sandwich"))
    assert violin @ cello > violin @ sandwich + 0.3
    assert not themes.vector(["the", "qwortle"]).any()


@pytest.mark.parametrize(
    ("manifest", "cause"), [(json.dumps({"format_version": FORMAT_VERSION + 1}), "newer"), ("{", "no readable")]
)
def test_a_newer_or_damaged_pack_is_refused_by_name(tmp_path, manifest, cause):
    (tmp_path / "manifest.json").write_text(manifest)
    with pytest.raises(PackError, match=f"{tmp_path.name}.*{cause}"):
        Pack(tmp_path)

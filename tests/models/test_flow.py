import numpy as np
import pytest

from models.flow import Cadence, Flow, cadence_of
from models.language import get_language
from models.manifest import PackError
from models.training.flow import held_out_figures, train_flow

# Alternating rhyme and length, on which repeating the last line is always wrong.
SONGS = [[Cadence(8, first), Cadence(12, second)] * 6 for first, second in (("AY", "OW"), ("OW", "IY"), ("IY", "AY"))]


@pytest.mark.parametrize(
    ("code", "line", "expected"),
    [("en", "We paddle to the river", Cadence(7, "IH")), ("en", "?", Cadence(0, "")), ("zh", "我们回家吧", None)],
)
def test_a_line_is_its_syllables_and_last_stressed_vowel(code, line, expected):
    language = get_language(code)
    expected = expected or Cadence(5, language.pronounce("家")[0][0].vowel)
    assert cadence_of(language.tokenise(line), language) == expected


@pytest.mark.parametrize("form", ["dense", "lstm"])
def test_both_forms_learn_what_the_baseline_cannot_and_survive_saving(form, tmp_path):
    train_flow(form, SONGS, steps=40).save(tmp_path / "flow")
    flow = Flow.load(tmp_path / "flow")

    figures = held_out_figures(flow, SONGS)
    forecast = flow.forecast(SONGS[0][:3])

    assert figures["same as the last line"]["syllable_error"] == 4
    assert figures["same as the last line"]["rhyme_accuracy"] == 0
    assert figures[form]["syllable_error"] < 0.5 and figures[form]["rhyme_accuracy"] > 0.9
    assert (forecast.syllables.argmax(), flow.rhymes[forecast.rhymes.argmax()]) == (12, "OW")
    assert np.exp(forecast.rhymes).sum() == pytest.approx(1)


def test_a_missing_or_damaged_file_is_named(tmp_path):
    (tmp_path / "damaged").write_bytes(b"not weights")
    for name in ("missing", "damaged"):
        with pytest.raises(PackError, match=f"{name}, which is missing or damaged"):
            Flow.load(tmp_path / name)

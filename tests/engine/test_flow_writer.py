import numpy as np
import pytest

from engine.request import VerseRequest
from engine.verse import write_rebuttal, write_verse
from engine.writing.free_scheme import EARSHOT, LARGEST_FAMILY, LENGTHS, free_places
from engine.writing.planner import Planner
from models.flow import Cadence, Forecast, cadence_of, load_flow
from models.language import get_language
from models.pack import load_pack
from models.rhyme import end_rhyme
from models.screen import unfit_for_clean_verse


def write(**fields):
    return write_verse(VerseRequest(**{"seed": 1, "writer": "flow"} | fields))


def unrhymed(lines, code):
    def rhymes(at):
        near = lines[max(0, at - EARSHOT) : at] + lines[at + 1 : at + 1 + EARSHOT]
        return any(end_rhyme(lines[at], other, get_language(code)).depth for other in near)

    return [line for at, line in enumerate(lines) if not rhymes(at)]


@pytest.mark.parametrize(("code", "theme"), [("en", "qwortle"), ("zh", "花园")])
def test_the_flow_writer_keeps_a_requests_promises(code, theme):
    lines, language = write(theme=theme, language=code), get_language(code)

    assert len(lines) == 8 and theme in "".join(lines).lower()
    assert all(end_rhyme(*lines[at : at + 2], language).depth for at in range(0, 8, 2))
    assert not any(load_pack(code).fingerprints.repeats(line) or unfit_for_clean_verse(line) for line in lines)
    assert write(theme=theme, language=code) == lines != write(theme=theme, language=code, seed=2)


@pytest.mark.parametrize("code", ["en", "zh"])
def test_no_end_word_comes_twice_even_on_one_rhyme(code):
    lines = write(language=code, scheme="A", bars=32)
    assert len({get_language(code).tokenise(line)[-1] for line in lines}) == 32


def test_a_freestyle_comes_from_the_pool_and_follows_the_forecast(monkeypatch):
    flow, language = load_flow("en"), get_language("en")
    syllables, rhymes = np.full(25, -50, np.float32), np.full(len(flow.rhymes), -50, np.float32)
    syllables[9] = rhymes[flow.number("OW")] = 0
    monkeypatch.setattr(flow, "forecast", lambda lines: Forecast(syllables, rhymes))
    monkeypatch.setattr(Planner, "_next", None)

    lines = write(bars=2)

    assert [cadence_of(language.tokenise(line), language) for line in lines] == [Cadence(9, "OW")] * 2


def test_the_search_writes_what_an_empty_pool_cannot(monkeypatch):
    monkeypatch.setattr("engine.writing.flow_planner.WALKS", 0)
    assert not unrhymed(write(bars=2), "en")


def test_an_opening_that_ends_on_an_echo_is_answered_without_it():
    lines = write(opening="You never really knew me", bars=2)
    assert lines[0] == "You never really knew me" and not lines[1].endswith(" me")


def test_a_rebuttal_turns_their_end_word_round_once():
    lines = write_rebuttal(VerseRequest(writer="flow", seed=1), "Nova", ["I brought a hammer to the table"])
    assert "Nova" in lines[0] and sum(line.endswith("table") for line in lines) == 1


@pytest.mark.parametrize("bars", [2, 3, 5, 8, 32])
def test_a_free_plan_answers_every_line_within_earshot(bars):
    for seed in range(5):
        plan = free_places(load_flow("zh"), [], bars, np.random.default_rng(seed))
        assert len(plan) == bars
        assert all(2 <= place.family <= LARGEST_FAMILY + 1 and place.syllables in LENGTHS for place in plan)
        assert all(bar - place.partner <= EARSHOT for bar, place in enumerate(plan) if place.partner is not None)


def test_free_plans_vary_and_answer_an_opening_on_any_sound():
    opening = [Cadence(9, "a sound that the model lacks"), Cadence(9, "AY")]
    plans = [free_places(load_flow("en"), opening, 10, np.random.default_rng(seed)) for seed in range(8)]
    assert {(plan[2].partner, plan[3].partner) for plan in plans} == {(0, 1)}
    assert len({tuple(place.partner for place in plan) for plan in plans}) > 2


@pytest.mark.parametrize("writer", ["hybrid", "lstm", "markov", "flow"])
def test_every_writer_takes_the_free_scheme(writer):
    lines = write(writer=writer, scheme="free", opening="I left my keys beside the door", theme="rain", bars=5)
    assert len(lines) == 5 and "rain" in "".join(lines).lower()
    assert not unrhymed(lines, "en")

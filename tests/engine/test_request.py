import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.request import Refusal, VerseRequest


def test_defaults_are_resolved():
    request = VerseRequest(theme=None, bars=None, seed=None)

    assert (request.language, request.script, request.bars, request.scheme) == ("en", "simplified", 8, "AABB")
    assert len({VerseRequest().seed for _ in range(3)}) > 1


@pytest.mark.parametrize(
    ("given", "resolved"),
    [
        ({"theme": "咖啡"}, {"language": "zh", "script": "simplified"}),
        ({"theme": "臺北的夜晚"}, {"language": "zh", "script": "traditional"}),
        ({"theme": "海洋", "opening": "I woke up late"}, {"language": "en"}),
        ({"theme": " two\n\u202ewords\0 "}, {"theme": "two words"}),
        ({"theme": " ", "opening": " / "}, {"theme": None, "opening": None}),
        ({"scheme": "a-b a,ｂ"}, {"scheme": "ABAB"}),
        ({"scheme": "AABB CCDD EEFF"}, {"bars": 12}),
        ({"scheme": "AABB CCDD EEFF", "bars": 4}, {"bars": 4}),
        ({"opening": "this shit is cold", "explicit": True}, {"opening": "this shit is cold"}),
    ],
)
def test_what_people_type_is_understood(given, resolved):
    assert VerseRequest(**given).model_dump(include=set(resolved)) == resolved


def test_an_opening_is_split_at_slashes_and_line_ends():
    assert VerseRequest(opening="one/ two ／three\r\nfour /").opening_lines == ["one", "two", "three", "four"]


@pytest.mark.parametrize(
    ("fields", "code"),
    [
        ({"bars": 1}, "bad_bars"),
        ({"bars": 33}, "bad_bars"),
        ({"scheme": ""}, "bad_scheme"),
        ({"scheme": "A" * 33}, "bad_scheme"),
        ({"writer": "ghost"}, "unknown_writer"),
        ({"style": "../mine"}, "unknown_style"),
        ({"language": "fr"}, "bad_option"),
        ({"theme": 5}, "bad_option"),
        ({"topic": "coffee"}, "bad_option"),
        ({"theme": "x" * 101}, "theme_too_long"),
        ({"theme": "f a g g o t", "explicit": True}, "slur"),
        ({"opening": "you f4ggot", "explicit": True}, "slur"),
        ({"opening": "watching porn all night", "explicit": True}, "opening_not_allowed"),
        ({"opening": "this shit is cold"}, "opening_not_clean"),
        ({"opening": "a / b", "bars": 2}, "opening_fills_verse"),
        ({"opening": "hello / !!!"}, "opening_without_words"),
        ({"opening": "la " * 50}, "opening_line_too_long"),
        ({"opening": "la la/" * 70}, "opening_too_long"),
        ({"opening": "你好", "language": "en"}, "opening_language"),
    ],
)
def test_a_refusal_names_its_cause(fields, code):
    with pytest.raises(Refusal) as refusal:
        VerseRequest(**fields)
    assert refusal.value.code == code and str(refusal.value).endswith(".")


anything = st.none() | st.text(st.characters(), max_size=30)


@settings(derandomize=True, deadline=None, max_examples=200)
@given(theme=anything, opening=anything, scheme=anything | st.text("abAB ", max_size=8))
def test_any_text_gives_a_refusal_or_a_request_that_survives_the_queue(theme, opening, scheme):
    try:
        request = VerseRequest(theme=theme, opening=opening, scheme=scheme)
    except Refusal as refusal:
        assert refusal.code
    else:
        assert VerseRequest.model_validate_json(request.model_dump_json()) == request

import json

import pytest
from PIL import Image
from typer.testing import CliRunner

from cli.main import app
from engine.request import Refusal

VERSE = "Hand me the [red] mic\nI came here on my bike\nNow the café is open\n"


def run(*arguments, given=None):
    return CliRunner().invoke(app, list(map(str, arguments)), input=given)


def test_shows_the_verse_as_typed_its_parts_and_its_deafness():
    shown = " ".join(run("score", given=VERSE).stdout.split())
    assert "A Hand me the [red] mic 4" in shown
    assert all(words in shown for words in ("End rhymes", "/ 100", "does not hear jokes"))


def test_a_windows_file_scores_the_same_and_draws_a_card(tmp_path):
    (tmp_path / "verse.txt").write_bytes(VERSE.replace("\n", "\r\n\r\n").encode("utf-8-sig"))
    result = run("score", tmp_path / "verse.txt", "--json", "--card", tmp_path / "card.png")
    assert result.stdout == run("score", "--json", given=VERSE).stdout
    assert json.loads(result.stdout)["scheme"] == "AAB"
    with Image.open(tmp_path / "card.png") as card:
        assert card.format == "PNG"


@pytest.mark.parametrize(
    ("given", "reason"),
    [
        (VERSE.encode("utf-16"), "UTF-8"),
        (VERSE.encode("cp1252"), "UTF-8"),
        ("a\n" * 65, "64 lines"),
        ("", "no English"),
    ],
)
def test_bad_input_names_its_cause(given, reason):
    result = run("score", given=given)
    assert (result.exit_code, result.stdout) == (1, "")
    assert isinstance(result.exception, Refusal)
    assert reason in str(result.exception)


def test_a_missing_file_is_named(tmp_path):
    assert "gone.txt" in run("score", tmp_path / "gone.txt").stderr


def test_the_scorecard_is_printed_though_the_card_cannot_be_saved(tmp_path):
    result = run("score", "--card", tmp_path / "gone" / "card.png", given=VERSE)
    assert result.exit_code == 1
    assert "/ 100" in result.output
    assert "could not be saved" in result.output


def test_a_batch_answers_every_row_in_order():
    rows = ['{"lines": ["tryna win", "24"], "id": 1}', "not json", "", '{"lines": []}', '{"lines": ["嗯我知道"]}']
    answers = [json.loads(row) for row in run("score", "--batch", "-", given="\n".join(rows)).stdout.splitlines()]
    assert [answer.get("syllables") for answer in answers] == [[3, 3], None, None, [4]]
    assert ["error" in answer for answer in answers] == [False, True, True, False]


def test_rhymes_as_json_and_as_groups():
    found = json.loads(run("rhymes", "money", "--json").stdout)["rhymes"]
    assert ("honey", 2) in [(rhyme["text"], rhyme["syllables"]) for rhyme in found]
    assert "2 syllables" in run("rhymes", "my", "money").stdout
    assert run("rhymes", "🍕").exit_code == 1

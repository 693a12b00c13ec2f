import json

import pytest
from typer.testing import CliRunner

from cli.main import app, main


def rap(*arguments, stdin=None):
    result = CliRunner().invoke(app, ["rap", *arguments], input=stdin, catch_exceptions=False)
    assert result.exit_code == 0
    return result.stdout.splitlines()


def test_the_same_seed_gives_the_same_verse_as_text_and_as_json():
    options = ("--theme", "rain", "--bars", "2", "--scheme", "aa", "--seed", "3")

    [answer] = map(json.loads, rap(*options, "--json"))

    assert answer["lines"] == rap(*options) and len(answer["lines"]) == 2
    assert (answer["language"], answer["scheme"], answer["seed"]) == ("en", "AA", 3) and answer["ms"] > 0


def test_a_batch_answers_every_row_in_order():
    rows = ['\ufeff{"theme": "咖啡"}', "", "not json", "[]", '{"bars": 99}', '{"topic": "x"}', '{"bars": 3}']

    answers = list(map(json.loads, rap("--batch", "-", "--bars", "2", stdin="\r\n".join(rows).encode() + b"\n\xff")))

    assert [len(answer.get("lines", "")) for answer in answers] == [2, 0, 0, 0, 0, 3, 0]
    assert answers[0]["language"] == "zh" and "JSON object" in answers[1]["error"]
    assert "2 to 32" in answers[3]["error"] and "topic" in answers[4]["error"] and "UTF-8" in answers[6]["error"]


def test_a_batch_repeats_no_line_on_a_theme_and_each_answer_can_be_asked_for_again():
    def answers(rows):
        return list(map(json.loads, rap("--batch", "-", stdin="\n".join(map(json.dumps, rows)))))

    row = {"theme": "tea", "bars": 2}
    *free, seeded, other = answers([row] * 4 + [row | {"seed": 1}, row | {"theme": "rain"}])
    lines = [line for answer in free for line in answer["lines"]]

    assert len(set(lines)) == 8 and free[-1]["heard"] == lines[:6]
    assert seeded["heard"] == other["heard"] == []
    fields = {name: value for name, value in free[-1].items() if name not in ("lines", "ms")}
    assert answers([fields])[0]["lines"] == free[-1]["lines"]


@pytest.mark.parametrize(("option", "says"), [("--style=../x", "style's name"), ("--writer=x", "writers are")])
def test_a_refusal_is_one_sentence(monkeypatch, option, says):
    monkeypatch.setattr("sys.argv", ["sixteen", "rap", option])

    with pytest.raises(SystemExit, match=says):
        main()

import json

import pytest
from PIL import Image
from typer.testing import CliRunner

from cli.main import app
from tests.li_corpus import write_li_corpus


@pytest.fixture(autouse=True)
def corpora(tmp_path, monkeypatch):
    monkeypatch.chdir(write_li_corpus(tmp_path))
    monkeypatch.setenv("SIXTEEN_DATA_DIR", str(tmp_path / "data"))
    return tmp_path


def evaluate(arguments):
    return CliRunner().invoke(app, ["evaluate", "--verses", "2", *arguments.split()])


def test_a_writer_and_both_of_lis_models_are_measured_together(corpora):
    (corpora / "themes.txt").write_bytes("\ufeff花园\r\n\r\n大海\r\n".encode())

    result = evaluate(
        "--writer flow --recipe chain.toml --recipe lstm.toml --themes themes.txt --samples 2 --json --plot a.png"
    )

    report = json.loads(result.stdout)
    flow, chain, lstm, songs = report["systems"]
    assert (report["language"], report["held_out_lines"], songs["name"]) == ("zh", 6, "held-out songs")
    assert flow["figures"].keys() == chain["figures"].keys() == lstm["figures"].keys() > songs["figures"].keys()
    assert flow["figures"]["rhymed"] == 1 and chain["figures"]["bleu"] > flow["figures"]["bleu"]
    assert "花园" in "".join(flow["samples"][0]) and "大海" in "".join(flow["samples"][1])
    assert [epoch["epoch"] for epoch in report["curves"]["lstm"]] == [1, 2, 3]
    assert Image.open(corpora / "a.png").getcolors(16) is None


def test_without_held_out_songs_the_table_has_only_the_verses_figures():
    printed = evaluate("--writer markov --scheme free").stdout
    assert "| rhymed" in printed and "# markov" in printed and "| perplexity" not in printed


@pytest.mark.parametrize(
    ("arguments", "says"),
    [
        ("gone.txt", "gone.txt cannot be read"),
        ("--writer poet", "writers are"),
        ("--style nobody", "nobody"),
        ("--recipe chain.toml --language en", "write Mandarin"),
        ("--recipe chain.toml --corpora elsewhere", "cannot be read"),
        ("--plot nowhere/a.png", "no folder nowhere"),
    ],
)
def test_bad_input_is_refused_before_any_work(arguments, says):
    result = evaluate(arguments)
    assert result.exit_code and says in result.output + str(result.exception) and "Measuring" not in result.output

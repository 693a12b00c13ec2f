import pytest

from cli.main import main


@pytest.fixture
def sixteen(monkeypatch, tmp_path, capsys):
    """Gives the exit status, or the message that stood for it, and what was printed."""
    monkeypatch.setenv("SIXTEEN_DATA_DIR", str(tmp_path / "data"))
    monkeypatch.chdir(tmp_path)

    def call(*arguments):
        monkeypatch.setattr("sys.argv", ["sixteen", *map(str, arguments)])
        with pytest.raises(SystemExit) as ended:
            main()
        return ended.value.code, "".join(capsys.readouterr())

    return call

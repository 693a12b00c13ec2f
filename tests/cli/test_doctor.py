import asyncio

from typer.testing import CliRunner

from cli.main import app
from models.pack import Pack
from tests.deployment import free_port
from tests.standin import APP_ID, StandIn


async def doctor(tmp_path, **env):
    async with StandIn() as discord:
        env = discord.env | {"SIXTEEN_DATA_DIR": str(tmp_path)} | env
        result = await asyncio.to_thread(CliRunner().invoke, app, ["doctor"], env=env, catch_exceptions=False)
    return result.exit_code, result.stdout.splitlines()


async def test_a_healthy_set_up_passes_and_gets_its_invite_link(tmp_path):
    status, lines = await doctor(tmp_path)

    assert status == 0 and [line[:2] for line in lines] == ["ok"] * 5
    assert f"client_id={APP_ID}&scope=bot+applications.commands&permissions=" in lines[0]


async def test_every_failure_is_reported_in_one_run(tmp_path, monkeypatch):
    monkeypatch.setattr("engine.verse.load_pack", lambda code, style: Pack(tmp_path / code))
    (tmp_path / "styles" / "mine").mkdir(parents=True)
    (tmp_path / "sixteen.db").write_text("These are not tables. " * 20)

    status, lines = await doctor(tmp_path, DISCORD_TOKEN="mistyped", REDIS_URL=f"redis://127.0.0.1:{free_port()}")

    causes = ("rejected DISCORD_TOKEN", "Cannot reach Redis", "not a database", *["manifest.json"] * 2, "style mine")
    assert status == 1
    assert all(line.startswith("FAIL") and cause in line for line, cause in zip(lines, causes, strict=True))

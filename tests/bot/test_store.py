import shutil
import sqlite3
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import select, text

from bot.privacy import Server
from bot.rap import PastRequest
from bot.store import database
from bot.store.database import back_up, open_store
from bot.store.table import Table
from engine.settings import Settings, SetupError

LATER_MIGRATION = """
from alembic import op
revision, down_revision = "9999", {head!r}
def upgrade():
    op.execute("CREATE TABLE later (id INTEGER)")
"""


def schema_of(file):
    with closing(sqlite3.connect(file)) as connection:
        return connection.execute("SELECT version_num FROM alembic_version").fetchone()[0]


async def test_the_migrations_build_the_declared_tables(store):
    async with store.engine.begin() as connection:
        differences = await connection.run_sync(
            lambda sync: compare_metadata(MigrationContext.configure(sync), Table.metadata)
        )
    assert differences == []


async def test_an_upgrade_keeps_a_copy_and_the_old_release_refuses_the_result(tmp_path, monkeypatch):
    settings, file = Settings(data_dir=tmp_path), tmp_path / "sixteen.db"
    async with open_store(settings):
        head = schema_of(file)
    scripts = shutil.copytree(database.MIGRATIONS, tmp_path / "migrations")
    (scripts / "versions" / "later.py").write_text(LATER_MIGRATION.format(head=head))

    with monkeypatch.context() as later_release:
        later_release.setattr(database, "MIGRATIONS", scripts)
        async with open_store(settings):
            pass
    assert (schema_of(file), schema_of(f"{file}.schema-{head}")) == ("9999", head)

    before = file.read_bytes()
    with pytest.raises(SetupError, match="newer release"):
        async with open_store(settings):
            pass
    assert file.read_bytes() == before


async def test_a_request_stored_before_lines_were_kept_still_opens(tmp_path, monkeypatch):
    settings = Settings(data_dir=tmp_path)
    scripts = shutil.copytree(database.MIGRATIONS, tmp_path / "old", ignore=shutil.ignore_patterns("000[5-9]*"))
    with monkeypatch.context() as earlier_release:
        earlier_release.setattr(database, "MIGRATIONS", scripts)
        async with open_store(settings) as store, store.begin() as session:
            await session.execute(text("""INSERT INTO past_requests VALUES ('a', 1, 2, '{"theme": "tea"}')"""))

    async with open_store(settings) as store, store.begin() as session:
        past = await session.get(PastRequest, "a")
    assert (past.guild_id, past.user_id, past.options, past.lines) == (1, 2, {"theme": "tea"}, None)


async def test_a_backup_of_a_running_bot_restores(tmp_path):
    running, restored = Settings(data_dir=tmp_path / "running"), Settings(data_dir=tmp_path)
    async with open_store(running) as store:
        async with store.begin() as session:
            session.add(Server(guild_id=2**62, removed=False))
        back_up(running, tmp_path / "sixteen.db")
        with pytest.raises(SetupError, match="exists already"):
            back_up(running, tmp_path / "sixteen.db")

    async with open_store(restored) as store, store.begin() as session:
        assert await session.scalar(select(Server.guild_id)) == 2**62


@pytest.mark.parametrize(
    ("url", "says"),
    [("sqlite:///{folder}/notes.txt", "not a database"), ("mysql://x", "must look like"), ("?", "must")],
)
async def test_an_unusable_database_is_one_sentence(tmp_path, url, says):
    (tmp_path / "notes.txt").write_text("These are not tables. " * 20)

    with pytest.raises(SetupError, match=says):
        async with open_store(Settings(DATABASE_URL=url.format(folder=tmp_path))):
            pass

"""Opening the database and bringing its schema up to date."""

import asyncio
import sqlite3
from collections.abc import AsyncIterator
from contextlib import AbstractAsyncContextManager, asynccontextmanager, closing
from pathlib import Path
from typing import Any

from alembic import command
from alembic.config import Config
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import URL, Connection, event, make_url, text
from sqlalchemy.exc import ArgumentError, DBAPIError
from sqlalchemy.ext.asyncio import AsyncEngine, AsyncSession, async_sessionmaker, create_async_engine

from engine.settings import Settings, SetupError

MIGRATIONS = Path(__file__).with_name("migrations")

_DRIVERS = {"sqlite": "sqlite+aiosqlite", "postgresql": "postgresql+asyncpg", "postgres": "postgresql+asyncpg"}
_MIGRATION_LOCK = 16


class Store:
    def __init__(self, engine: AsyncEngine) -> None:
        self.engine = engine
        self._sessions = async_sessionmaker(engine, expire_on_commit=False)

    def begin(self) -> AbstractAsyncContextManager[AsyncSession]:
        """A transaction, committed when the block ends. Rows stay readable afterwards.

        SQLite runs one transaction at a time, so never open one inside another or wait for Discord in one.
        PostgreSQL runs many: read a row that you will change `with_for_update`.
        """
        return self._sessions.begin()


def database_url(settings: Settings) -> URL:
    if settings.database_url is None:
        return URL.create(_DRIVERS["sqlite"], database=str(settings.data_dir / "sixteen.db"))
    try:
        url = make_url(settings.database_url.get_secret_value())
        return url.set(drivername=_DRIVERS[url.get_backend_name()])
    except (ArgumentError, KeyError, ValueError):
        raise SetupError(
            "DATABASE_URL must look like sqlite:///FILE or postgresql://USER:PASSWORD@HOST/NAME."
        ) from None


def back_up(settings: Settings, target: Path) -> None:
    url = database_url(settings)
    if url.get_backend_name() != "sqlite":
        raise SetupError("This copies SQLite only: back up PostgreSQL with pg_dump.")
    source = Path(url.database or "")
    if not source.is_file():
        raise SetupError(f"There is no database at {source}.")
    if target.exists():
        raise SetupError(f"{target} exists already: choose another name.")
    try:
        _copy_sqlite(source, target)
    except (OSError, sqlite3.Error) as error:
        raise SetupError(f"Cannot copy the database to {target}: {error}.") from None


def _copy_sqlite(source: Path, target: Path) -> None:
    """A consistent copy, even while the bot is writing."""
    target.touch(mode=0o600)
    with closing(sqlite3.connect(source)) as original, closing(sqlite3.connect(target)) as copy:
        original.backup(copy)


@asynccontextmanager
async def open_store(settings: Settings) -> AsyncIterator[Store]:
    url = database_url(settings)
    engine = _sqlite_engine(url) if url.get_backend_name() == "sqlite" else _postgres_engine(url)
    try:
        try:
            if url.get_backend_name() == "sqlite" and url.database:
                await asyncio.to_thread(Path(url.database).parent.mkdir, mode=0o700, parents=True, exist_ok=True)
            async with engine.begin() as connection:
                await connection.run_sync(_migrate)
        except (DBAPIError, OSError) as error:
            cause = error.orig if isinstance(error, DBAPIError) else error
            raise SetupError(f"Cannot open the database {url.database}: {cause}.") from None
        yield Store(engine)
    finally:
        await engine.dispose()


def _sqlite_engine(url: URL) -> AsyncEngine:
    # With one connection, transactions queue in the pool instead of sleeping on the file's lock.
    engine = create_async_engine(url, pool_size=1, max_overflow=0, hide_parameters=True, connect_args={"timeout": 30})

    @event.listens_for(engine.sync_engine, "connect")
    def configure(connection: Any, _: object) -> None:
        connection.isolation_level = None
        for pragma in ("journal_mode=WAL", "synchronous=FULL", "foreign_keys=ON", "secure_delete=ON"):
            connection.execute(f"PRAGMA {pragma}")

    @event.listens_for(engine.sync_engine, "begin")
    def lock(connection: Connection) -> None:
        # A transaction that reads first and takes the lock later fails when another process has written meanwhile.
        connection.exec_driver_sql("BEGIN IMMEDIATE")

    return engine


def _postgres_engine(url: URL) -> AsyncEngine:
    try:
        return create_async_engine(url, hide_parameters=True, pool_pre_ping=True)
    except ModuleNotFoundError:
        raise SetupError("PostgreSQL needs its driver: run it as SIXTEEN_EXTRAS=postgres ./run ...") from None


def _migrate(connection: Connection) -> None:
    if connection.dialect.name == "postgresql":
        connection.execute(text("SELECT pg_advisory_xact_lock(:key)"), {"key": _MIGRATION_LOCK})
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    known = [script.revision for script in ScriptDirectory.from_config(config).walk_revisions()]
    current = MigrationContext.configure(connection).get_current_revision()
    if current == known[0]:
        return
    if current is not None:
        if current not in known:
            raise SetupError(f"The database is from a newer release (schema {current}): upgrade Sixteen to use it.")
        if connection.dialect.name == "sqlite":
            file = connection.engine.url.database
            _copy_sqlite(Path(f"{file}"), Path(f"{file}.schema-{current}"))
    command.upgrade(config, "head")

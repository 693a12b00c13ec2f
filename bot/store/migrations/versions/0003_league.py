"""Tournaments, weekly rounds, seasons, electorates, bans and the moderators' log."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def _keys(*names: str) -> list[sa.Column[int]]:
    return [sa.Column(name, sa.BigInteger, primary_key=True, autoincrement=False) for name in names]


def _numbers(*names: str, nullable: bool = False, index: bool = False) -> list[sa.Column[int]]:
    return [sa.Column(name, sa.BigInteger, nullable=nullable, index=index) for name in names]


def upgrade() -> None:
    op.add_column("battles", sa.Column("began_at", sa.DateTime))
    for column in _numbers("season", "tournament_id", "cards_id", nullable=True):
        op.add_column("battles", column)
    op.add_column("battle_entries", sa.Column("message_id", sa.BigInteger, index=True))
    op.add_column("battle_ballots", sa.Column("struck", sa.Boolean, nullable=False, server_default=sa.false()))
    op.create_table(
        "tournaments",
        sa.Column("id", sa.Integer, primary_key=True),
        *_numbers("guild_id", index=True),
        *_numbers("channel_id", "revision", "revision_shown"),
        *_numbers("role_id", "crowned_id", "status_id", nullable=True),
        sa.Column("state", sa.JSON, nullable=False),
        sa.Column("live", sa.Boolean, nullable=False),
        sa.Column("wants_threads", sa.Boolean, nullable=False),
        sa.Column("drawing", sa.String),
        sa.Column("picture", sa.String),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "tournament_entrants",
        sa.Column("tournament_id", sa.Integer, sa.ForeignKey("tournaments.id", ondelete="CASCADE"), primary_key=True),
        sa.Column("user_id", sa.BigInteger, primary_key=True, index=True),
    )
    op.create_table(
        "weekly_rounds",
        *_keys("channel_id"),
        *_numbers("guild_id", index=True),
        *_numbers("weekday"),
        sa.Column("at", sa.Time, nullable=False),
        sa.Column("zone", sa.String, nullable=False),
        sa.Column("terms", sa.JSON, nullable=False),
        sa.Column("wants_thread", sa.Boolean, nullable=False),
        sa.Column("due_at", sa.DateTime, nullable=False),
        sa.Column("last_slot", sa.DateTime),
    )
    op.create_table("seasons", *_keys("guild_id", "number"), sa.Column("closed_at", sa.DateTime, nullable=False))
    op.create_table(
        "season_standings",
        *_keys("guild_id", "season", "rank"),
        *_numbers("user_id", index=True),
        *_numbers("points", "wins", "losses", "draws"),
    )
    op.create_table(
        "electorates",
        *_keys("guild_id"),
        *_numbers("role_id", "judges_role_id", nullable=True),
        *_numbers("account_days", "member_days"),
        sa.Column("latecomers", sa.Boolean, nullable=False),
    )
    op.create_table("bans", *_keys("guild_id", "user_id"), sa.Column("scope", sa.String, nullable=False))
    op.create_table(
        "log_channels", *_keys("guild_id"), *_numbers("channel_id"), sa.Column("locale", sa.String, nullable=False)
    )
    op.create_table(
        "log_lines",
        sa.Column("id", sa.Integer, primary_key=True),
        *_numbers("guild_id", index=True),
        *_numbers("channel_id"),
        sa.Column("text", sa.String, nullable=False),
        sqlite_autoincrement=True,
    )

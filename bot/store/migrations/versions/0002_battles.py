"""Battles, with their verses, ballots and ratings."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def _battle_id() -> sa.Column[int]:
    return sa.Column("battle_id", sa.Integer, sa.ForeignKey("battles.id", ondelete="CASCADE"), primary_key=True)


def upgrade() -> None:
    op.create_table(
        "battles",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("guild_id", sa.BigInteger, nullable=False, index=True),
        sa.Column("host_id", sa.BigInteger, nullable=False, index=True),
        sa.Column("state", sa.JSON, nullable=False),
        sa.Column("ended_at", sa.DateTime),
        sa.Column("channel_id", sa.BigInteger, nullable=False),
        sa.Column("status_id", sa.BigInteger),
        sa.Column("wants_thread", sa.Boolean, nullable=False),
        sa.Column("thread_id", sa.BigInteger),
        sa.Column("prompt_id", sa.BigInteger),
        sa.Column("revision", sa.BigInteger, nullable=False),
        sa.Column("revision_shown", sa.BigInteger, nullable=False),
        sa.Column("cues_posted", sa.BigInteger, nullable=False),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "battle_seats",
        _battle_id(),
        sa.Column("seat", sa.BigInteger, primary_key=True),
        sa.Column("user_id", sa.BigInteger, nullable=False, index=True),
        sa.Column("against_bot", sa.Boolean, nullable=False),
        sa.Column("outcome", sa.String),
        sa.Column("rated_place", sa.BigInteger),
        sa.Column("rating_change", sa.BigInteger),
    )
    op.create_table(
        "battle_entries",
        _battle_id(),
        sa.Column("seat", sa.BigInteger, primary_key=True),
        sa.Column("round", sa.BigInteger, primary_key=True),
        sa.Column("user_id", sa.BigInteger, nullable=False, index=True),
        sa.Column("lines", sa.JSON, nullable=False),
        sa.Column("recycled", sa.JSON, nullable=False),
        sa.Column("shown", sa.Boolean, nullable=False),
        sa.Column("score", sa.Double),
        sa.Column("judgement", sa.String),
    )
    op.create_table(
        "battle_ballots",
        _battle_id(),
        sa.Column("voter_id", sa.BigInteger, primary_key=True, index=True),
        sa.Column("seat", sa.BigInteger, nullable=False),
    )
    op.create_table(
        "battle_ratings",
        sa.Column("guild_id", sa.BigInteger, primary_key=True),
        sa.Column("user_id", sa.BigInteger, primary_key=True),
        sa.Column("mu", sa.Double, nullable=False),
        sa.Column("sigma", sa.Double, nullable=False),
    )
    op.create_table(
        "battle_opt_outs",
        sa.Column("guild_id", sa.BigInteger, primary_key=True),
        sa.Column("user_id", sa.BigInteger, primary_key=True),
    )

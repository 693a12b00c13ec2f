"""Timers, orders, settings and daily schedules."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "timers",
        sa.Column("kind", sa.String, primary_key=True),
        sa.Column("subject", sa.String, primary_key=True),
        sa.Column("due_at", sa.DateTime, nullable=False, index=True),
        sa.Column("claim", sa.String),
        sa.Column("attempts", sa.BigInteger, nullable=False),
    )
    op.create_table(
        "orders",
        sa.Column("id", sa.String, primary_key=True),
        sa.Column("handler", sa.String, nullable=False),
        sa.Column("subject", sa.String, nullable=False),
        sa.Column("payload", sa.String, nullable=False),
        sa.Column("guild_id", sa.BigInteger),
        sa.Column("user_id", sa.BigInteger),
        sa.Column("placed_at", sa.DateTime, nullable=False),
        sa.Column("claimed_until", sa.DateTime),
    )
    op.create_table(
        "synced_trees",
        sa.Column("application_id", sa.BigInteger, primary_key=True, autoincrement=False),
        sa.Column("digest", sa.String, nullable=False),
    )
    op.create_table(
        "servers",
        sa.Column("guild_id", sa.BigInteger, primary_key=True, autoincrement=False),
        sa.Column("removed", sa.Boolean, nullable=False),
    )
    op.create_table(
        "settings",
        sa.Column("guild_id", sa.BigInteger, primary_key=True),
        sa.Column("channel_id", sa.BigInteger, primary_key=True),
        sa.Column("language", sa.String),
        sa.Column("script", sa.String),
        sa.Column("explicit", sa.Boolean),
        sa.Column("cooldown", sa.BigInteger),
        sa.Column("per_minute", sa.BigInteger),
        sa.Column("blocked_words", sa.JSON, nullable=False),
    )
    op.create_table(
        "past_requests",
        sa.Column("id", sa.String, primary_key=True),
        sa.Column("guild_id", sa.BigInteger, index=True),
        sa.Column("user_id", sa.BigInteger, index=True),
        sa.Column("options", sa.JSON, nullable=False),
    )
    op.create_table(
        "schedules",
        sa.Column("channel_id", sa.BigInteger, primary_key=True, autoincrement=False),
        sa.Column("guild_id", sa.BigInteger, nullable=False, index=True),
        sa.Column("at", sa.Time, nullable=False),
        sa.Column("zone", sa.String, nullable=False),
        sa.Column("weekdays", sa.JSON, nullable=False),
        sa.Column("language", sa.String),
        sa.Column("locale", sa.String, nullable=False),
        sa.Column("themes", sa.JSON, nullable=False),
        sa.Column("role_id", sa.BigInteger),
        sa.Column("pause", sa.String),
        sa.Column("due_at", sa.DateTime, nullable=False, index=True),
        sa.Column("posts", sa.BigInteger, nullable=False),
        sa.Column("last_slot", sa.DateTime),
        sa.Column("draft", sa.String),
        sa.Column("draft_brief", sa.String),
        sa.Column("rejected_drafts", sa.BigInteger, nullable=False),
        sa.Column("write_after", sa.DateTime, nullable=False),
        sa.Column("attempt_at", sa.DateTime),
        sa.Column("attempt_slot", sa.DateTime),
    )

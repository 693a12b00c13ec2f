"""A style for a channel's daily verse."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.add_column("schedules", sa.Column("style", sa.String))

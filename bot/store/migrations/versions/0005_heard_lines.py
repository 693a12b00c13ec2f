"""The lines of past verses, which the next ones keep away from."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.add_column("past_requests", sa.Column("lines", sa.JSON))
    op.add_column("past_requests", sa.Column("placed_at", sa.DateTime))
    op.add_column("schedules", sa.Column("heard", sa.JSON))

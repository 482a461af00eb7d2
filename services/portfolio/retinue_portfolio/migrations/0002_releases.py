"""Cases that were handed back or reassigned."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.add_column("encounters", sa.Column("release", sa.JSON(none_as_null=True)))
    op.add_column("encounters", sa.Column("released_at", sa.DateTime()))
    op.create_index("ix_encounters_released_at", "encounters", ["released_at"])

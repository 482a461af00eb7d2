"""Infants' photographs, heat maps, and what was proposed from which camera."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    for table in ("photographs", "library_photographs"):
        op.add_column(table, sa.Column("infant", sa.Boolean(), nullable=False, server_default=sa.false()))
    op.add_column("photographs", sa.Column("camera", sa.String(), nullable=False, server_default=""))
    op.add_column("photographs", sa.Column("heat_maps", sa.JSON(none_as_null=True)))
    op.add_column("cases", sa.Column("proposed", sa.String()))
    op.add_column("cases", sa.Column("camera", sa.String()))

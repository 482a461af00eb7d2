"""A visit's site, a patient's earlier visits, and assignments that were withdrawn."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.add_column("cases", sa.Column("site", sa.String(), nullable=False, server_default=""))
    op.create_index("ix_photographs_patient", "photographs", ["patient"])
    with op.batch_alter_table("assignments") as assignments:
        assignments.add_column(sa.Column("withdrawn", sa.Boolean(), nullable=False, server_default=sa.false()))
        assignments.drop_constraint("uq_assignments_case_id")
        assignments.create_index("ix_assignments_case_id", ["case_id"])

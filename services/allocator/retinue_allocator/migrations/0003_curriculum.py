"""The programme's curriculum, and what the cluster's bus keeps."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.create_table(
        "curriculum",
        sa.Column("revision", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("changed", sa.LargeBinary(), nullable=False),
        sa.PrimaryKeyConstraint("revision", name=op.f("pk_curriculum")),
    )
    op.create_table(
        "stream",
        sa.Column("identity", sa.String(), nullable=False),
        sa.PrimaryKeyConstraint("identity", name=op.f("pk_stream")),
    )
    op.add_column("outbox", sa.Column("trace", sa.String()))
    op.add_column("outbox", sa.Column("record_id", sa.String()))
    op.create_index("ix_outbox_record_id", "outbox", ["record_id"])

"""Infants' visits, and what the cluster's bus keeps."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.create_table(
        "infants",
        sa.Column("id", sa.String(), nullable=False),
        sa.Column("revision", sa.Integer(), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_infants")),
    )
    op.create_table(
        "stream",
        sa.Column("identity", sa.String(), nullable=False),
        sa.PrimaryKeyConstraint("identity", name=op.f("pk_stream")),
    )
    op.add_column("outbox", sa.Column("trace", sa.String()))
    op.add_column("outbox", sa.Column("record_id", sa.String()))
    op.create_index("ix_outbox_record_id", "outbox", ["record_id"])

    # So that an erasure finds the earlier events too. Each begins with its record's id: two bytes, then 32 characters.
    op.execute("UPDATE outbox SET record_id = CAST(substr(payload, 3, 32) AS TEXT)")

"""What rare conditions are learned from, and stamps for what replicas keep in memory."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.create_table(
        "stamps",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("library", sa.Integer(), nullable=False),
        sa.Column("lessons", sa.Integer(), nullable=False),
        sa.Column("validations", sa.Integer(), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_stamps")),
    )
    op.create_table(
        "stream",
        sa.Column("identity", sa.String(), nullable=False),
        sa.PrimaryKeyConstraint("identity", name=op.f("pk_stream")),
    )
    op.create_table(
        "taught",
        sa.Column("code", sa.String(), nullable=False),
        sa.Column("on", sa.Boolean(), nullable=False),
        sa.Column("picked", sa.JSON(), nullable=False),
        sa.PrimaryKeyConstraint("code", name=op.f("pk_taught")),
    )
    op.create_table(
        "visits",
        sa.Column("id", sa.String(), nullable=False),
        sa.Column("revision", sa.Integer(), nullable=False),
        sa.Column("condition", sa.String()),
        sa.Column("also_seen", sa.JSON(), nullable=False),
        sa.Column("photograph_ids", sa.JSON(), nullable=False),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_visits")),
    )
    op.create_index("ix_visits_condition", "visits", ["condition"])
    op.create_index("ix_visits_number", "visits", ["number"])

    op.add_column("embeddings", sa.Column("suggested", sa.JSON(), nullable=False, server_default="[]"))

    op.add_column("library_cases", sa.Column("stamp", sa.Integer(), nullable=False, server_default="0"))
    op.create_index("ix_library_cases_condition", "library_cases", ["condition"])
    op.create_index("ix_library_cases_stamp", "library_cases", ["stamp"])

    op.add_column("outbox", sa.Column("trace", sa.String()))
    op.add_column("outbox", sa.Column("record_id", sa.String()))
    op.create_index("ix_outbox_record_id", "outbox", ["record_id"])

    op.execute("INSERT INTO stamps (id, library, lessons, validations) VALUES (1, 0, 0, 0)")
    # So that an erasure finds the earlier events too. Each begins with its record's id: two bytes, then 32 characters.
    op.execute("UPDATE outbox SET record_id = CAST(substr(payload, 3, 32) AS TEXT)")

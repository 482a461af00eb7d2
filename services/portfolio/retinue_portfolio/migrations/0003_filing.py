"""Drafts, markers, the curriculum, and each encounter's place in the files."""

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
    op.create_table(
        "tallies",
        sa.Column("resident_id", sa.String(), nullable=False),
        sa.Column("condition", sa.String(), nullable=False),
        sa.Column("cases", sa.Integer(), nullable=False),
        sa.Column("patients", sa.Integer(), nullable=False),
        sa.Column("easy", sa.Integer(), nullable=False),
        sa.Column("medium", sa.Integer(), nullable=False),
        sa.Column("difficult", sa.Integer(), nullable=False),
        sa.Column("marks", sa.Integer(), nullable=False),
        sa.Column("scores", sa.Integer(), nullable=False),
        sa.Column("competent", sa.Integer(), nullable=False),
        sa.PrimaryKeyConstraint("resident_id", "condition", name=op.f("pk_tallies")),
    )
    op.add_column("encounters", sa.Column("draft", sa.JSON(none_as_null=True)))
    op.add_column("encounters", sa.Column("marker_id", sa.String(), nullable=False, server_default=""))
    op.add_column("encounters", sa.Column("filed", sa.Boolean(), nullable=False, server_default=sa.false()))
    op.add_column(
        "encounters",
        sa.Column(
            "state",
            sa.Enum("open", "to-mark", "marked", "seen", name="state", native_enum=False, length=32),
        ),
    )
    op.add_column("encounters", sa.Column("condition", sa.String()))
    op.add_column(
        "encounters",
        sa.Column(
            "level",
            sa.Enum("easy", "medium", "difficult", name="level", native_enum=False, length=32),
        ),
    )
    op.add_column("encounters", sa.Column("mark_id", sa.Integer()))
    op.add_column("encounters", sa.Column("grade", sa.Integer()))
    op.add_column("encounters", sa.Column("score", sa.Integer()))
    op.add_column("encounters", sa.Column("competent", sa.Boolean(), nullable=False, server_default=sa.false()))
    op.drop_index("ix_encounters_day", "encounters")
    op.drop_index("ix_encounters_resident_id", "encounters")
    op.create_index("ix_encounters_day_id", "encounters", ["day", "id"])
    op.create_index("ix_encounters_filed", "encounters", ["filed"])
    op.create_index("ix_encounters_resident_id_condition", "encounters", ["resident_id", "condition"])
    op.create_index("ix_encounters_resident_id_state_day", "encounters", ["resident_id", "state", "day"])
    op.create_index("ix_encounters_state_day_id", "encounters", ["state", "day", "id"])

    op.add_column("outbox", sa.Column("trace", sa.String()))
    op.add_column("outbox", sa.Column("record_id", sa.String()))
    op.create_index("ix_outbox_record_id", "outbox", ["record_id"])

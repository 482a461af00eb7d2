"""First tables."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "audit",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("at", sa.DateTime(), nullable=False),
        sa.Column("actor", sa.String(), nullable=False),
        sa.Column("action", sa.String(), nullable=False),
        sa.Column("subjects", sa.JSON(), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_audit")),
    )
    op.create_table(
        "cases",
        sa.Column("id", sa.String(), nullable=False),
        sa.Column("visit", sa.String(), nullable=False),
        sa.Column("day", sa.Date(), nullable=False),
        sa.Column("received_at", sa.DateTime(), nullable=False),
        sa.Column("photographs_revision", sa.Integer(), nullable=False),
        sa.Column("empty", sa.Boolean(), nullable=False),
        sa.Column("patient_id", sa.String(), nullable=True),
        sa.Column("patient_name", sa.String(), nullable=True),
        sa.Column("purged", sa.Boolean(), nullable=False),
        sa.Column("revision", sa.Integer(), nullable=False),
        sa.Column(
            "status",
            sa.Enum("waiting", "validated", "dismissed", name="casestatus", native_enum=False, length=32),
            nullable=False,
        ),
        sa.Column("condition", sa.String(), nullable=True),
        sa.Column("eye", sa.Enum("right", "left", "unknown", name="eye", native_enum=False, length=32), nullable=True),
        sa.Column("eyes", sa.JSON(none_as_null=True), nullable=False),
        sa.Column(
            "level", sa.Enum("easy", "medium", "difficult", name="level", native_enum=False, length=32), nullable=True
        ),
        sa.Column("severity", sa.String(), nullable=True),
        sa.Column("flagged_urgent", sa.Boolean(), nullable=False),
        sa.Column("urgent", sa.Boolean(), nullable=False),
        sa.Column("needs_review", sa.Boolean(), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_cases")),
        sa.UniqueConstraint("visit", name=op.f("uq_cases_visit")),
    )
    with op.batch_alter_table("cases", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("ix_cases_day"), ["day"], unique=False)
        batch_op.create_index(batch_op.f("ix_cases_purged_received_at"), ["purged", "received_at"], unique=False)
        batch_op.create_index(batch_op.f("ix_cases_status_day"), ["status", "day"], unique=False)

    op.create_table(
        "discards",
        sa.Column("reason", sa.String(), nullable=False),
        sa.Column("count", sa.Integer(), nullable=False),
        sa.PrimaryKeyConstraint("reason", name=op.f("pk_discards")),
    )
    op.create_table(
        "failed_events",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("subject", sa.String(), nullable=False),
        sa.Column("payload", sa.LargeBinary(), nullable=False),
        sa.Column("error", sa.String(), nullable=False),
        sa.Column("attempts", sa.Integer(), nullable=False),
        sa.Column("retry_at", sa.DateTime(), nullable=True),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_failed_events")),
    )
    op.create_table(
        "outbox",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("subject", sa.String(), nullable=False),
        sa.Column("payload", sa.LargeBinary(), nullable=False),
        sa.Column("sent", sa.Boolean(), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_outbox")),
    )
    with op.batch_alter_table("outbox", schema=None) as batch_op:
        batch_op.create_index("ix_outbox_unsent", ["sent", "subject", "id"], unique=False)

    op.create_table(
        "people",
        sa.Column("id", sa.String(), nullable=False),
        sa.Column("revision", sa.Integer(), nullable=False),
        sa.Column("username", sa.String(), nullable=False),
        sa.Column("name", sa.String(), nullable=False),
        sa.Column(
            "role",
            sa.Enum(
                "resident",
                "attending",
                "technician",
                "director",
                "administrator",
                "pacs",
                name="role",
                native_enum=False,
                length=32,
            ),
            nullable=False,
        ),
        sa.Column("password_hash", sa.String(), nullable=True),
        sa.Column("active", sa.Boolean(), nullable=False),
        sa.Column("started_on", sa.Date(), nullable=False),
        sa.Column("away_until", sa.Date(), nullable=True),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_people")),
        sa.UniqueConstraint("username", name=op.f("uq_people_username")),
    )
    op.create_table(
        "sign_in_attempts",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("username", sa.String(), nullable=False),
        sa.Column("address", sa.String(), nullable=False),
        sa.Column("at", sa.DateTime(), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_sign_in_attempts")),
    )
    op.create_table(
        "simulation",
        sa.Column("started_at", sa.DateTime(), nullable=False),
        sa.PrimaryKeyConstraint("started_at", name=op.f("pk_simulation")),
    )
    op.create_table(
        "assignments",
        sa.Column("id", sa.String(), nullable=False),
        sa.Column("revision", sa.Integer(), nullable=False),
        sa.Column("case_id", sa.String(), nullable=False),
        sa.Column("resident_id", sa.String(), nullable=False),
        sa.Column("reason", sa.String(), nullable=False),
        sa.ForeignKeyConstraint(["case_id"], ["cases.id"], name=op.f("fk_assignments_case_id")),
        sa.ForeignKeyConstraint(["resident_id"], ["people.id"], name=op.f("fk_assignments_resident_id")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_assignments")),
        sa.UniqueConstraint("case_id", name=op.f("uq_assignments_case_id")),
    )
    op.create_table(
        "credentials",
        sa.Column("id", sa.String(), nullable=False),
        sa.Column("digest", sa.String(), nullable=False),
        sa.Column("person_id", sa.String(), nullable=False),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.Column("expires_at", sa.DateTime(), nullable=True),
        sa.ForeignKeyConstraint(["person_id"], ["people.id"], name=op.f("fk_credentials_person_id")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_credentials")),
        sa.UniqueConstraint("digest", name=op.f("uq_credentials_digest")),
    )
    with op.batch_alter_table("credentials", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("ix_credentials_person_id"), ["person_id"], unique=False)

    op.create_table(
        "library_cases",
        sa.Column("id", sa.String(), nullable=False),
        sa.Column("revision", sa.Integer(), nullable=False),
        sa.Column("condition", sa.String(), nullable=False),
        sa.Column("also_seen", sa.JSON(), nullable=False),
        sa.Column(
            "level", sa.Enum("easy", "medium", "difficult", name="level", native_enum=False, length=32), nullable=True
        ),
        sa.Column("severity", sa.String(), nullable=True),
        sa.Column("basis", sa.String(), nullable=False),
        sa.Column("added_on", sa.Date(), nullable=False),
        sa.Column("withdrawn", sa.Boolean(), nullable=False),
        sa.Column("source_case_id", sa.String(), nullable=True),
        sa.Column("source_file", sa.String(), nullable=True),
        sa.ForeignKeyConstraint(["source_case_id"], ["cases.id"], name=op.f("fk_library_cases_source_case_id")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_library_cases")),
        sa.UniqueConstraint("source_case_id", name=op.f("uq_library_cases_source_case_id")),
        sa.UniqueConstraint("source_file", name=op.f("uq_library_cases_source_file")),
    )
    with op.batch_alter_table("library_cases", schema=None) as batch_op:
        batch_op.create_index(
            batch_op.f("ix_library_cases_withdrawn_condition"), ["withdrawn", "condition"], unique=False
        )

    op.create_table(
        "photographs",
        sa.Column("id", sa.String(), nullable=False),
        sa.Column("case_id", sa.String(), nullable=False),
        sa.Column("source", sa.String(), nullable=False),
        sa.Column("patient", sa.String(), nullable=False),
        sa.Column(
            "custody", sa.Enum("filed", "held", "removed", name="custody", native_enum=False, length=32), nullable=False
        ),
        sa.Column("eye", sa.Enum("right", "left", "unknown", name="eye", native_enum=False, length=32), nullable=False),
        sa.Column("received_at", sa.DateTime(), nullable=False),
        sa.Column("ungradable_reason", sa.String(), nullable=True),
        sa.Column("picture", sa.String(), nullable=True),
        sa.Column("rating", sa.JSON(none_as_null=True), nullable=True),
        sa.ForeignKeyConstraint(["case_id"], ["cases.id"], name=op.f("fk_photographs_case_id")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_photographs")),
        sa.UniqueConstraint("source", "patient", name=op.f("uq_photographs_source_patient")),
    )
    with op.batch_alter_table("photographs", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("ix_photographs_case_id"), ["case_id"], unique=False)
        batch_op.create_index(batch_op.f("ix_photographs_custody"), ["custody"], unique=False)

    op.create_table(
        "library_photographs",
        sa.Column("id", sa.String(), nullable=False),
        sa.Column("case_id", sa.String(), nullable=False),
        sa.Column("eye", sa.Enum("right", "left", "unknown", name="eye", native_enum=False, length=32), nullable=False),
        sa.Column("rating", sa.JSON(none_as_null=True), nullable=True),
        sa.ForeignKeyConstraint(["case_id"], ["library_cases.id"], name=op.f("fk_library_photographs_case_id")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_library_photographs")),
    )
    with op.batch_alter_table("library_photographs", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("ix_library_photographs_case_id"), ["case_id"], unique=False)

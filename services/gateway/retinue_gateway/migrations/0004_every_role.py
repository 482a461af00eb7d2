"""Invitations, markers, undo, erasure, self-test, the questionnaire, the curriculum and infants."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.create_table(
        "curriculum",
        sa.Column("revision", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("changed", sa.LargeBinary(), nullable=False),
        sa.PrimaryKeyConstraint("revision", name=op.f("pk_curriculum")),
    )
    op.create_table(
        "doomed", sa.Column("key", sa.String(), nullable=False), sa.PrimaryKeyConstraint("key", name=op.f("pk_doomed"))
    )
    op.create_table(
        "issuers",
        sa.Column("name", sa.String(), nullable=False),
        sa.PrimaryKeyConstraint("name", name=op.f("pk_issuers")),
    )
    op.create_table(
        "questionnaire_totals",
        sa.Column("quarter", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("ratings", sa.JSON(none_as_null=True), nullable=False),
        sa.Column("comments", sa.JSON(), nullable=False),
        sa.PrimaryKeyConstraint("quarter", name=op.f("pk_questionnaire_totals")),
    )
    op.create_table(
        "stream",
        sa.Column("identity", sa.String(), nullable=False),
        sa.PrimaryKeyConstraint("identity", name=op.f("pk_stream")),
    )
    op.create_table(
        "tombstones",
        sa.Column("pseudonym", sa.String(), nullable=False),
        sa.Column("day", sa.Date(), nullable=False),
        sa.PrimaryKeyConstraint("pseudonym", name=op.f("pk_tombstones")),
    )
    op.create_table(
        "infant_eyes",
        sa.Column("case_id", sa.String(), nullable=False),
        sa.Column("eye", sa.Enum("right", "left", "unknown", name="eye", native_enum=False, length=32), nullable=False),
        sa.Column("findings", sa.JSON(none_as_null=True), nullable=False),
        sa.Column("newer_findings", sa.JSON(none_as_null=True)),
        sa.Column("review", sa.JSON(none_as_null=True)),
        sa.Column("revision", sa.Integer(), nullable=False),
        sa.Column("lesions", sa.Integer(), nullable=False),
        sa.Column("urgent", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(["case_id"], ["cases.id"], name=op.f("fk_infant_eyes_case_id")),
        sa.PrimaryKeyConstraint("case_id", "eye", name=op.f("pk_infant_eyes")),
    )
    op.create_table(
        "invitations",
        sa.Column("person_id", sa.String(), nullable=False),
        sa.Column("digest", sa.String(), nullable=False),
        sa.Column("expires_at", sa.DateTime(), nullable=False),
        sa.ForeignKeyConstraint(["person_id"], ["people.id"], name=op.f("fk_invitations_person_id")),
        sa.PrimaryKeyConstraint("person_id", name=op.f("pk_invitations")),
        sa.UniqueConstraint("digest", name=op.f("uq_invitations_digest")),
    )
    op.create_table(
        "questionnaire_returns",
        sa.Column("resident_id", sa.String(), nullable=False),
        sa.Column("quarter", sa.Integer(), autoincrement=False, nullable=False),
        sa.ForeignKeyConstraint(["resident_id"], ["people.id"], name=op.f("fk_questionnaire_returns_resident_id")),
        sa.PrimaryKeyConstraint("resident_id", "quarter", name=op.f("pk_questionnaire_returns")),
    )
    op.create_table(
        "cards",
        sa.Column("resident_id", sa.String(), nullable=False),
        sa.Column("library_case_id", sa.String(), nullable=False),
        sa.Column("due", sa.DateTime(), nullable=False),
        sa.Column("memory", sa.JSON(none_as_null=True), nullable=False),
        sa.ForeignKeyConstraint(["library_case_id"], ["library_cases.id"], name=op.f("fk_cards_library_case_id")),
        sa.ForeignKeyConstraint(["resident_id"], ["people.id"], name=op.f("fk_cards_resident_id")),
        sa.PrimaryKeyConstraint("resident_id", "library_case_id", name=op.f("pk_cards")),
    )
    op.create_index("ix_cards_resident_id_due", "cards", ["resident_id", "due"])

    op.create_index("ix_audit_action_at", "audit", ["action", "at"])
    op.create_index("ix_audit_actor_at", "audit", ["actor", "at"])
    op.create_index("ix_audit_at", "audit", ["at"])

    op.add_column("cases", sa.Column("infant_revision", sa.Integer()))
    op.add_column("cases", sa.Column("trace", sa.String()))
    op.add_column("cases", sa.Column("issuer", sa.String(), nullable=False, server_default=""))
    op.add_column("cases", sa.Column("earlier_ruling", sa.JSON(none_as_null=True)))
    op.add_column("cases", sa.Column("validated_by", sa.String()))
    op.drop_index("ix_cases_status_day", "cases")
    op.create_index("ix_cases_empty_received_at_day_status", "cases", ["empty", "received_at", "day", "status"])
    op.create_index(
        "ix_cases_status_day_camera_proposed_condition",
        "cases",
        ["status", "day", "camera", "proposed", "condition"],
    )

    op.add_column("credentials", sa.Column("active_at", sa.DateTime()))

    op.drop_index("ix_library_cases_withdrawn_condition", "library_cases")
    op.create_index("ix_library_cases_withdrawn_condition_id", "library_cases", ["withdrawn", "condition", "id"])

    op.add_column("outbox", sa.Column("trace", sa.String()))
    op.add_column("outbox", sa.Column("record_id", sa.String()))
    op.create_index("ix_outbox_record_id", "outbox", ["record_id"])

    op.add_column("people", sa.Column("machine", sa.Boolean(), nullable=False, server_default=sa.false()))
    op.add_column("people", sa.Column("subject", sa.String()))
    op.add_column("people", sa.Column("supervisor_id", sa.String()))
    op.add_column("people", sa.Column("cover_id", sa.String()))
    op.create_index("ix_people_subject", "people", ["subject"], unique=True)

    op.execute("UPDATE people SET machine = true WHERE password_hash IS NULL")

"""The rota, the director's policy, withdrawals, and what the adaptive rules learn from."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    terms = op.create_table(
        "terms",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("revision", sa.String(), nullable=False),
        sa.Column("library_revision", sa.String(), nullable=False),
        sa.Column("policy", sa.JSON(none_as_null=True), nullable=False),
        sa.Column("holidays", sa.JSON(), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_terms")),
    )
    op.bulk_insert(terms, [{"id": 1, "revision": "first", "library_revision": "first", "policy": {}, "holidays": []}])
    op.create_table(
        "rotas",
        sa.Column("resident_id", sa.String(), nullable=False),
        sa.Column("rota", sa.JSON(none_as_null=True), nullable=False),
        sa.Column("attendance", sa.JSON(none_as_null=True)),
        sa.Column("attendance_on", sa.Date()),
        sa.PrimaryKeyConstraint("resident_id", name=op.f("pk_rotas")),
    )
    op.create_table(
        "shares",
        sa.Column("resident_id", sa.String(), nullable=False),
        sa.Column("patients", sa.Double(), nullable=False),
        sa.ForeignKeyConstraint(["resident_id"], ["residents.id"], name=op.f("fk_shares_resident_id")),
        sa.PrimaryKeyConstraint("resident_id", name=op.f("pk_shares")),
    )
    op.add_column("residents", sa.Column("progress", sa.String()))

    op.add_column("cases", sa.Column("site", sa.String(), nullable=False, server_default=""))
    op.add_column("cases", sa.Column("earlier_case_ids", sa.JSON(), nullable=False, server_default="[]"))
    op.add_column("cases", sa.Column("unplaced_at", sa.String()))
    op.add_column("cases", sa.Column("named", sa.String()))
    op.drop_index("ix_cases_in_library_day", "cases")
    op.create_index("ix_cases_in_library_day_unplaced_at", "cases", ["in_library", "day", "unplaced_at"])
    op.create_index("ix_cases_named", "cases", ["named"])
    op.create_index("ix_cases_source_case_id", "cases", ["source_case_id"])

    op.add_column("assignments", sa.Column("withdrawn", sa.Boolean(), nullable=False, server_default=sa.false()))
    # Nothing told the allocator of answers, so none of the earlier cases may hold up a new one.
    op.add_column("assignments", sa.Column("answered", sa.Boolean(), nullable=False, server_default=sa.true()))
    op.add_column("assignments", sa.Column("marked", sa.Boolean(), nullable=False, server_default=sa.false()))
    op.execute("UPDATE assignments SET marked = true WHERE id IN (SELECT id FROM grades WHERE condition IS NOT NULL)")
    op.add_column("assignments", sa.Column("hardness", sa.Double(), nullable=False, server_default="0"))
    op.add_column("assignments", sa.Column("expected", sa.Double()))
    op.create_index("ix_assignments_day", "assignments", ["day"])
    op.create_index("ix_assignments_case_id", "assignments", ["case_id"])
    op.create_index("ix_assignments_resident_id_marked", "assignments", ["resident_id", "marked"])
    op.create_index("ix_assignments_resident_id_day_case_id", "assignments", ["resident_id", "day", "case_id"])
    op.drop_index("ix_assignments_resident_id", "assignments")

    op.add_column("grades", sa.Column("score", sa.Integer(), nullable=False, server_default="0"))
    op.add_column("grades", sa.Column("answer", sa.String()))
    # A score is the grade less its level's points. The level may have changed since, so the known competence bounds it.
    op.execute(
        """UPDATE grades SET score = value - coalesce((
            SELECT CASE cases.level WHEN 'easy' THEN 1 WHEN 'medium' THEN 3 WHEN 'difficult' THEN 5 END
            FROM assignments JOIN cases ON cases.id = assignments.case_id WHERE assignments.id = grades.id), 3)
        WHERE value > 0"""
    )
    op.execute("UPDATE grades SET score = 1 WHERE value > 0 AND score < 1")
    op.execute("UPDATE grades SET score = 4 WHERE competent AND score < 4")
    op.execute("UPDATE grades SET score = 3 WHERE NOT competent AND value >= 7 AND score > 3")
    op.drop_column("grades", "competent")
    # Everyone starts level: whatever they have had was their share.
    op.execute(
        """INSERT INTO shares SELECT id, (
            SELECT count(*) FROM assignments JOIN cases ON cases.id = assignments.case_id
            WHERE resident_id = residents.id AND kind = 'real' AND condition IS NOT NULL) FROM residents"""
    )

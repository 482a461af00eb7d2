"""Which encoder read each case."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"

# How a `case.diagnosed` of a library case ends: field 5, true.
IN_LIBRARY = b"\x28\x01"


def upgrade() -> None:
    op.add_column("cases", sa.Column("encoder", sa.String(), nullable=False, server_default=""))
    op.add_column("cases", sa.Column("in_library", sa.Boolean(), nullable=False, server_default=sa.false()))
    op.create_index("ix_cases_in_library_encoder", "cases", ["in_library", "encoder"])
    cases = sa.table("cases", sa.column("diagnosed", sa.LargeBinary()), sa.column("in_library", sa.Boolean()))
    ending = sa.func.substr(cases.c.diagnosed, sa.func.length(cases.c.diagnosed) - 1)
    op.execute(cases.update().where(ending == sa.literal(IN_LIBRARY)).values(in_library=True))

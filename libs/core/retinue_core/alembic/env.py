"""Alembic's entry point, shared by the services. Each keeps its own revisions in `migrations/`."""

from typing import Literal

from alembic import context

from retinue_core.columns import Moment


def _plain_types(kind: str, item: object, _: object) -> str | Literal[False]:
    # A released migration must not depend on code that may change.
    return "sa.DateTime()" if kind == "type" and isinstance(item, Moment) else False


context.configure(
    connection=context.config.attributes["connection"],
    target_metadata=context.config.attributes.get("metadata"),
    render_as_batch=True,
    render_item=_plain_types,
)
context.run_migrations()

"""A director's changes to the conditions."""

from itertools import count
from typing import Annotated

from pydantic import Field
from sqlalchemy import select
from sqlalchemy.orm import Session

from retinue_core import events
from retinue_core.contracts.portfolio import Checklist
from retinue_core.contracts.requests import Label, Request
from retinue_core.curriculum import OTHER, Condition, ConditionCode
from retinue_core.curriculum_copy import curriculum_in, keep_curriculum, last_change
from retinue_core.errors import Conflict, NotFound
from retinue_core.outbox import publish
from retinue_core.sheets import plain
from retinue_gateway.cases.visits import reckon_urgency
from retinue_gateway.clinic import Clinic, Peers
from retinue_gateway.library.shelving import adopt_level
from retinue_gateway.tables import Case, LibraryCase

MOST_CONDITIONS = 100


class NewCondition(Request):
    """It starts outside the curriculum. Once it has a checklist, a topic makes it graded."""

    name: Label
    code: ConditionCode | None = Field(None, description="By default, N1, N2 and so on.")
    urgent: bool = False
    severities: Annotated[list[Label], Field(max_length=8)] = Field(
        [], description="Each has its own key. The first is the default."
    )


class ConditionChange(Request):
    name: Label
    topic: Label | None = Field(None, description="With one it is graded. With none it is seen only, as in Table 8.")
    urgent: bool = False


def add(clinic: Clinic, actor: str, new: NewCondition) -> Condition:
    with clinic.database.writing() as session:
        known = curriculum_in(session).conditions
        if len(known) >= MOST_CONDITIONS:
            raise Conflict(f"The curriculum is at the limit of {MOST_CONDITIONS} conditions.")
        if new.code in known:
            raise Conflict("That code is taken.")
        code = new.code or next(code for code in (f"N{number}" for number in count(1)) if code not in known)
        severities = tuple(dict.fromkeys(severity for severity in new.severities if severity != "all"))
        clinic.audit(session, actor, "added a condition", code)
        return _keep(session, Condition(code, new.name, None, new.urgent, severities=severities))


def change(clinic: Clinic, peers: Peers, actor: str, code: str, wanted: ConditionChange) -> Condition:
    severities = clinic.curriculum()[code].severities
    if wanted.topic:
        if code == OTHER:
            raise Conflict("'Another condition' stands for many, so it cannot be graded.")
        try:
            peers.portfolio.get(Checklist, f"/checklists/{code}")
        except NotFound:
            raise Conflict("Write its checklist first. A topic makes a condition graded.") from None
    with clinic.database.writing() as session:
        if curriculum_in(session).graded == (code,) and not wanted.topic:
            raise Conflict("At least one condition must stay graded.")
        condition = _keep(session, Condition(code, wanted.name, wanted.topic, wanted.urgent, severities=severities))
        for shelved in session.scalars(
            select(LibraryCase).filter_by(condition=code, level=None, withdrawn=False)
        ).all():
            adopt_level(session, shelved)
        for visit in session.scalars(select(Case).filter_by(day=clinic.clock.today())).all():
            reckon_urgency(session, visit)
        clinic.audit(session, actor, "changed a condition", code)
    return condition


def _keep(session: Session, condition: Condition) -> Condition:
    others = (one for one in curriculum_in(session).conditions.values() if one.code != condition.code)
    if any(plain(one.name) == plain(condition.name) for one in others):
        raise Conflict("Another condition has that name.")
    last = last_change(session)
    changed = {one.code: one for one in last.conditions}
    changed[condition.code] = events.Condition(
        code=condition.code,
        name=condition.name,
        topic=condition.topic,
        urgent=condition.urgent,
        severities=condition.severities,
    )
    event = events.CurriculumChanged(id="curriculum", revision=last.revision + 1, conditions=changed.values())
    keep_curriculum(session, event)
    publish(session, event)
    return curriculum_in(session)[condition.code]

"""Versioned OSCE checklists, and the one vocabulary that they make together."""

import re
from functools import lru_cache
from importlib.resources import files

import yaml
from sqlalchemy import func, select
from sqlalchemy.orm import Session

from retinue_core.contracts.portfolio import (
    Box,
    Checklist,
    ChecklistRevision,
    Group,
    Section,
    Vocabulary,
    WrittenSection,
)
from retinue_core.curriculum import CONDITIONS, GRADED, ROP
from retinue_core.curriculum_copy import curriculum_in
from retinue_core.errors import Conflict, NotFound, Refusal
from retinue_portfolio.tables import ChecklistVersion

TITLES = {
    Group.SIGNS: "Clinical fundus signs",
    Group.EDEMA_DIFFERENTIAL: "Differential diagnosis of macular edema",
    Group.DIFFERENTIAL: "Differential diagnosis",
    Group.EDEMA_MANAGEMENT: "Management of macular edema",
    Group.MANAGEMENT: "Management",
}
# The severity of a condition that has only one.
TYPICAL = "typical"
FROM_THE_PAPER = "DR"


def compose(row: ChecklistVersion) -> Checklist:
    severities = CONDITIONS[row.condition].severities if row.condition in CONDITIONS else row.written["severities"]
    keys: dict[str, list[str]] = {severity: [] for severity in severities or (TYPICAL,)}
    sections, listed = [], set()
    for section in map(WrittenSection.model_validate, row.written["sections"]):
        boxes = [_box(section.group, label) for label in section.boxes]
        for box, applies in zip(boxes, section.boxes.values(), strict=True):
            if box.id in listed:
                raise Refusal(f"The box '{box.label}' is listed twice.")
            listed.add(box.id)
            for severity in keys if applies == "all" else {applies} if isinstance(applies, str) else set(applies):
                if severity not in keys:
                    raise Refusal(f"'{severity}' is not a severity of this condition; use {', '.join(keys)} or all.")
                keys[severity].append(box.id)
        sections.append(Section(group=section.group, title=section.title or TITLES[section.group], boxes=boxes))
    if not all(keys.values()):
        raise Refusal("Every severity needs at least one box that applies.")
    return Checklist(condition=row.condition, version=row.version, draft=row.draft, sections=sections, keys=keys)


@lru_cache(4096)
def _box(group: Group, label: str) -> Box:
    words = re.findall(r"\w+", label.casefold())
    return Box(id=f"{group}/{'-'.join(words)}", label=label)


def add_defaults(session: Session) -> None:
    kept = set(session.scalars(select(ChecklistVersion.condition)))
    if kept >= {*GRADED, ROP}:
        return
    for condition, sections in yaml.safe_load(
        files(__package__).joinpath("checklists.yaml").read_text("utf-8")
    ).items():
        if condition not in kept:
            draft = condition != FROM_THE_PAPER
            session.add(ChecklistVersion(condition=condition, version=1, draft=draft, written={"sections": sections}))


def latest(session: Session, condition: str) -> ChecklistVersion:
    versions = select(ChecklistVersion).where(ChecklistVersion.condition == condition)
    row = session.scalar(versions.order_by(ChecklistVersion.version.desc()).limit(1))
    if row is None:
        raise NotFound("That condition has no checklist.")
    return row


def all_latest(session: Session) -> list[ChecklistVersion]:
    """Of the graded conditions."""
    newest = {
        row.condition: row for row in session.scalars(select(ChecklistVersion).order_by(ChecklistVersion.version))
    }
    return [newest[condition] for condition in curriculum_in(session).graded if condition in newest]


def revise(session: Session, condition: str, revision: ChecklistRevision) -> None:
    last = session.scalar(select(func.max(ChecklistVersion.version)).filter_by(condition=condition)) or 0
    if revision.written.follows not in (None, last):
        raise Conflict(f"Version {last} was published after you opened the checklist. Load it again.")
    written = revision.written.model_dump(mode="json", include={"sections"}) | {"severities": revision.severities}
    row = ChecklistVersion(condition=condition, version=last + 1, draft=False, written=written)
    compose(row)
    session.add(row)


def _boxes(rows: list[ChecklistVersion]) -> dict[str, Box]:
    sections = (section for row in rows for section in row.written["sections"])
    return {
        box.id: box for section in sections for box in (_box(section["group"], label) for label in section["boxes"])
    }


def vocabulary(session: Session) -> Vocabulary:
    # In alphabetical order, since a checklist's own order would group the boxes by condition.
    boxes = sorted(_boxes(all_latest(session)).values(), key=lambda box: box.id)
    return Vocabulary(
        sections=[
            Section(group=group, title=title, boxes=[box for box in boxes if box.id.startswith(f"{group}/")])
            for group, title in TITLES.items()
        ]
    )


def every_box(session: Session) -> dict[str, Box]:
    """Those of earlier versions too, which an answer begun before a revision may name."""
    return _boxes(list(session.scalars(select(ChecklistVersion))))

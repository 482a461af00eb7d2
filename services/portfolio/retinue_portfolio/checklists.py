"""Versioned OSCE checklists, and the one vocabulary that they make together."""

import re
from functools import lru_cache
from importlib.resources import files

import yaml
from sqlalchemy import select
from sqlalchemy.orm import Session

from retinue_core.contracts.portfolio import Box, Checklist, Group, Section, Vocabulary, WrittenChecklist
from retinue_core.curriculum import CONDITIONS, GRADED
from retinue_core.errors import NotFound, Refusal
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
    keys: dict[str, list[str]] = {severity: [] for severity in CONDITIONS[row.condition].severities or (TYPICAL,)}
    sections, listed = [], set()
    for section in WrittenChecklist.model_validate(row.written).sections:
        boxes = [_box(section.group, label) for label in section.boxes]
        for box, applies in zip(boxes, section.boxes.values(), strict=True):
            if box.id in listed:
                raise Refusal(f"The box '{box.label}' is listed twice.")
            listed.add(box.id)
            for severity in keys if applies == "all" else {applies} if isinstance(applies, str) else set(applies):
                if severity not in keys:
                    raise Refusal(f"'{severity}' is not a severity of this condition; use {', '.join(keys)} or all.")
                keys[severity].append(box.id)
        sections.append(Section(title=section.title or TITLES[section.group], boxes=boxes))
    if not all(keys.values()):
        raise Refusal("Every severity needs at least one box that applies.")
    return Checklist(condition=row.condition, version=row.version, draft=row.draft, sections=sections, keys=keys)


@lru_cache(4096)
def _box(group: Group, label: str) -> Box:
    words = re.findall(r"\w+", label.casefold())
    return Box(id=f"{group}/{'-'.join(words)}", label=label)


def add_defaults(session: Session) -> None:
    if session.scalar(select(ChecklistVersion).limit(1)):
        return
    for condition, sections in yaml.safe_load(
        files(__package__).joinpath("checklists.yaml").read_text("utf-8")
    ).items():
        draft = condition != FROM_THE_PAPER
        session.add(ChecklistVersion(condition=condition, version=1, draft=draft, written={"sections": sections}))


def latest(session: Session, condition: str) -> ChecklistVersion:
    versions = select(ChecklistVersion).where(ChecklistVersion.condition == condition)
    row = session.scalar(versions.order_by(ChecklistVersion.version.desc()).limit(1))
    if row is None:
        raise NotFound("Only the curriculum's graded conditions have checklists.")
    return row


def all_latest(session: Session) -> list[ChecklistVersion]:
    newest = {
        row.condition: row for row in session.scalars(select(ChecklistVersion).order_by(ChecklistVersion.version))
    }
    return [newest[condition] for condition in GRADED]


def revise(session: Session, condition: str, written: WrittenChecklist) -> None:
    version = latest(session, condition).version + 1
    row = ChecklistVersion(condition=condition, version=version, draft=False, written=written.model_dump(mode="json"))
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
            Section(title=title, boxes=[box for box in boxes if box.id.startswith(f"{group}/")])
            for group, title in TITLES.items()
        ]
    )


def every_box(session: Session) -> dict[str, Box]:
    """Those of earlier versions too, which an answer begun before a revision may name."""
    return _boxes(list(session.scalars(select(ChecklistVersion))))

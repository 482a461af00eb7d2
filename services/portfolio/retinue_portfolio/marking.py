"""Answering and marking."""

from collections.abc import Collection, Iterable
from datetime import date, datetime

from sqlalchemy import select
from sqlalchemy.orm import Session

from retinue_core import grading
from retinue_core.contracts.portfolio import Answer, Checklist, Sheet, SignedMarking
from retinue_core.curriculum import GRADED
from retinue_core.errors import Conflict, Refusal
from retinue_core.events import EncounterGraded, Grade, Release
from retinue_core.outbox import publish
from retinue_portfolio import checklists
from retinue_portfolio.tables import Encounter, Mark


def commit_answer(session: Session, encounter: Encounter, answer: Answer, today: date) -> None:
    _require_known(answer.ticks, checklists.every_box(session), "the vocabulary")
    committed = answer.model_dump() | {"ticks": sorted(set(answer.ticks))}
    if encounter.answer is None:
        encounter.answer, encounter.answered_on = committed, today
        announce(session, encounter)
    elif encounter.answer != committed:
        raise Conflict("This case has been answered, and an answer is final.")


def sheet(session: Session, encounter: Encounter) -> Sheet | None:
    condition = str(encounter.case.condition)
    if encounter.answer is None or condition not in GRADED:
        return None
    named: list[str] = encounter.answer["ticks"]
    mark = encounter.mark
    checklist = checklists.compose(mark.checklist if mark else checklists.latest(session, condition))
    if mark:
        key, ticks = mark.key, mark.ticks
    else:
        key = _kept_key(session, encounter, checklist) or checklist.preset_key(encounter.case.severity)
        # Naming what belongs to the patient's other conditions is no mistake.
        others = (checklists.latest(session, other) for other in encounter.case.also_seen if other in GRADED)
        excused = {box for other in others for box in _box_ids(checklists.compose(other))} - set(key)
        ticks = [box for box in named if box not in excused]
    listed = _box_ids(checklist)
    unlisted = [box for box in named if box not in listed]
    boxes = checklists.every_box(session) if unlisted else {}
    other_boxes = [boxes[box] for box in unlisted]
    return Sheet(checklist=checklist, key=key, ticks=ticks, other_boxes=other_boxes, revision=encounter.grade_revision)


def record_mark(session: Session, encounter: Encounter, signed: SignedMarking, now: datetime) -> None:
    marking, case = signed.marking, encounter.case
    if encounter.answer is None:
        raise Conflict("The resident has not answered yet.")
    blank = sheet(session, encounter)
    if blank is None:
        raise Conflict("A case outside the curriculum is seen, not graded.")
    if case.level is None:
        raise Conflict("The case has no level yet. Give it one by correcting the case.")
    key = sorted(set(blank.key if marking.key is None else marking.key))
    ticks = sorted(set(blank.ticks if marking.ticks is None else marking.ticks))
    if not key:
        raise Refusal("At least one box must apply to the case.")
    _require_known(key, _box_ids(blank.checklist), "this condition's checklist")
    _require_known(ticks, checklists.every_box(session), "the vocabulary")
    correct = marking.accept_diagnosis or encounter.answer["condition"] == case.condition

    judgement = {
        "key": key,
        "ticks": ticks,
        "diagnosis_correct": correct,
        "feedback": marking.feedback,
        "suggestion": marking.suggestion,
        "marker_id": signed.marker_id,
    }
    if (earlier := encounter.mark) and marking.revision != encounter.grade_revision:
        if all(getattr(earlier, name) == value for name, value in judgement.items()):
            return  # The same request again, after a lost reply.
        raise Conflict(f"The answer is already marked. Load it again; it is at revision {encounter.grade_revision}.")

    result = grading.mark(set(ticks), set(key), case.level, diagnosis_correct=correct)
    encounter.marks.append(
        Mark(
            **judgement,
            condition=case.condition,
            checklist_version=blank.checklist.version,
            points=result.points,
            score=result.score,
            level=case.level,
            grade=result.grade,
            marked_at=now,
        )
    )
    encounter.remarking_reason = None
    announce_grade(session, encounter)


def announce_grade(session: Session, encounter: Encounter) -> None:
    encounter.grade_revision += 1
    announce(session, encounter)


def announce(session: Session, encounter: Encounter) -> None:
    mark = encounter.mark
    grade = Grade(condition=mark.condition, score=mark.score, value=mark.grade) if mark else None
    event = EncounterGraded(
        id=encounter.id,
        # The first is the answer, or the giving up.
        revision=1 + encounter.grade_revision,
        grade=grade,
        answer=encounter.answer["condition"] if encounter.answer else None,
        release=Release(to_resident_id=encounter.release["to_resident_id"]) if encounter.release else None,
    )
    publish(session, event)


def _kept_key(session: Session, encounter: Encounter, checklist: Checklist) -> list[str] | None:
    """The key that an attending last used for this library case, or for the visit that it came from."""
    same_case = Encounter.case_id.in_(filter(None, (encounter.case_id, encounter.case.source_case_id)))
    same_checklist = (Mark.condition == checklist.condition) & (Mark.checklist_version == checklist.version)
    keys = select(Mark.key).join(Encounter).where(same_case, same_checklist)
    return session.scalar(keys.order_by(Mark.id.desc()).limit(1))


def _box_ids(checklist: Checklist) -> set[str]:
    return {box.id for section in checklist.sections for box in section.boxes}


def _require_known(boxes: Iterable[str], known: Collection[str], where: str) -> None:
    if unknown := [box for box in boxes if box not in known]:
        raise Refusal(f"'{unknown[0]}' is not a box of {where}.")

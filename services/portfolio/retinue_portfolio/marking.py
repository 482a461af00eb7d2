"""Answering and marking."""

from collections.abc import Collection, Iterable
from dataclasses import asdict
from datetime import date, datetime

from sqlalchemy import select
from sqlalchemy.orm import Session

from retinue_core import grading
from retinue_core.contracts.portfolio import AddressedAnswer, Checklist, Marking, Preview, Sheet, SignedMarking
from retinue_core.curriculum_copy import curriculum_in
from retinue_core.errors import Conflict, Refusal
from retinue_core.events import EncounterGraded, Grade, Release
from retinue_core.outbox import publish
from retinue_portfolio import checklists
from retinue_portfolio.filing import refile
from retinue_portfolio.tables import Encounter, Mark


def commit_answer(session: Session, encounter: Encounter, addressed: AddressedAnswer, today: date) -> None:
    answer = addressed.answer
    _require_known(answer.ticks, checklists.every_box(session), "the vocabulary")
    committed = answer.model_dump() | {"ticks": sorted(set(answer.ticks))}
    if encounter.answer is None:
        encounter.answer, encounter.answered_on = committed, today
        encounter.draft, encounter.marker_id = None, encounter.marker_id or addressed.marker_id
        announce(session, encounter)
    elif encounter.answer != committed:
        raise Conflict("This case has been answered, and an answer is final.")


def sheet(session: Session, encounter: Encounter) -> Sheet | None:
    condition = str(encounter.case.condition)
    if encounter.answer is None or not (encounter.case.level or encounter.mark):
        return None
    named: list[str] = encounter.answer["ticks"]
    mark = encounter.mark
    checklist = checklists.compose(mark.checklist if mark else checklists.latest(session, condition))
    if mark:
        key, ticks = mark.key, mark.ticks
    else:
        key = _kept_key(session, encounter, checklist) or checklist.preset_key(encounter.case.severity)
        # Naming what belongs to the patient's other conditions is no mistake.
        graded = curriculum_in(session).graded
        others = (checklists.latest(session, other) for other in encounter.case.also_seen if other in graded)
        excused = {box for other in others for box in _box_ids(checklists.compose(other))} - set(key)
        ticks = [box for box in named if box not in excused]
    listed = _box_ids(checklist)
    unlisted = [box for box in named if box not in listed]
    boxes = checklists.every_box(session) if unlisted else {}
    other_boxes = [boxes[box] for box in unlisted]
    return Sheet(checklist=checklist, key=key, ticks=ticks, other_boxes=other_boxes, revision=encounter.grade_revision)


def preview(session: Session, encounter: Encounter, marking: Marking) -> Preview:
    return _judged(session, encounter, marking)[1]


def record_mark(session: Session, encounter: Encounter, signed: SignedMarking, now: datetime) -> None:
    marking = signed.marking
    marked, result = _judged(session, encounter, marking)
    judgement = {
        "key": marked.key,
        "ticks": marked.ticks,
        "diagnosis_correct": result.diagnosis_correct,
        "feedback": marking.feedback,
        "suggestion": marking.suggestion,
        "marker_id": signed.marker_id,
    }
    if (earlier := encounter.mark) and marking.revision != encounter.grade_revision:
        if all(getattr(earlier, name) == value for name, value in judgement.items()):
            return  # The same request again, after a lost reply.
        raise Conflict(f"The answer is already marked. Load it again; it is at revision {encounter.grade_revision}.")
    encounter.marks.append(
        Mark(
            **judgement,
            **result.model_dump(include={"points", "score", "level", "grade"}),
            condition=encounter.case.condition,
            checklist_version=marked.checklist.version,
            marked_at=now,
        )
    )
    encounter.remarking_reason, encounter.marker_id = None, signed.marker_id
    announce_grade(session, encounter)


def _judged(session: Session, encounter: Encounter, marking: Marking) -> tuple[Sheet, Preview]:
    """The sheet with the marker's changes, and what it comes to."""
    case = encounter.case
    if encounter.answer is None:
        raise Conflict("The resident has not answered yet.")
    marked = sheet(session, encounter)
    if marked is None:
        raise Conflict("A case outside the curriculum is seen, not graded.")
    level = case.level or encounter.level
    assert level
    key = set(marked.key if marking.key is None else marking.key)
    ticks = set(marked.ticks if marking.ticks is None else marking.ticks)
    if not key:
        raise Refusal("At least one box must apply to the case.")
    _require_known(key, _box_ids(marked.checklist), "this condition's checklist")
    _require_known(ticks, checklists.every_box(session), "the vocabulary")
    marked.key, marked.ticks = sorted(key), sorted(ticks)
    correct = marking.accept_diagnosis or encounter.answer["condition"] == case.condition
    result = grading.mark(ticks, key, level, diagnosis_correct=correct)
    return marked, Preview(
        **asdict(result),
        diagnosis_correct=correct,
        out_of=len(key),
        level=level,
        competent=grading.shows_competence(result.grade, result.score),
        missed=[box.label for section in marked.checklist.sections for box in section.boxes if box.id in key - ticks],
    )


def announce_grade(session: Session, encounter: Encounter) -> None:
    encounter.grade_revision += 1
    announce(session, encounter)


def announce(session: Session, encounter: Encounter) -> None:
    refile(session, encounter)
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

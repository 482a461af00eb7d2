"""The attending's decisions: confirm or correct, dismiss, reopen, undo."""

from sqlalchemy.orm import Session

from retinue_core.curriculum import NORMAL
from retinue_core.curriculum_copy import curriculum_in
from retinue_core.errors import Conflict, Refusal
from retinue_core.events import CaseValidated, Diagnosis
from retinue_core.outbox import publish
from retinue_core.tracing import span
from retinue_core.vocabulary import Eye
from retinue_gateway.cases.proposal import check_severity, clearest_view, level_for, propose
from retinue_gateway.cases.schemas import Ruling, Validation
from retinue_gateway.cases.visits import find, other_visits, reckon_urgency
from retinue_gateway.clinic import Clinic
from retinue_gateway.library import shelving
from retinue_gateway.tables import Case, CaseStatus, Photograph


def validate(clinic: Clinic, actor: str, case_id: str, validation: Validation, teacher_id: str | None = None) -> None:
    with clinic.database.writing() as session:
        case, curriculum = find(session, case_id), curriculum_in(session)
        condition = curriculum[validation.condition]
        check_severity(condition, validation.severity)
        eye = validation.eye or _likeliest_eye(case, validation)
        eyes = {
            side.value: list(dict.fromkeys(curriculum[code].code for code in codes))
            for side, codes in validation.eyes.items()
            if codes
        }
        eyes[eye.value] = list(dict.fromkeys([condition.code, *eyes.get(eye, ())]))
        if any(NORMAL in codes and len(codes) > 1 for codes in eyes.values()):
            raise Refusal("An eye cannot be normal and have a condition.")
        level = level_for(_of_eye(case, eye), condition, validation.level)
        ruling = Ruling(
            status=CaseStatus.VALIDATED,
            condition=condition.code,
            eye=eye,
            eyes=eyes,
            level=level,
            severity=validation.severity,
        )
        if validation.revision != case.revision and ruling == _standing(case):
            return  # The same request again, after a lost reply.
        _require_revision(case, validation.revision)
        clinic.audit(session, actor, "corrected a case" if case.condition else "validated a case", case.id)
        if case.proposed is None and (proposal := propose(case.photographs)):
            case.proposed = proposal.condition
            case.camera = session.get_one(Photograph, proposal.photograph_id).camera
        case.validated_by = teacher_id
        _rule(session, case, ruling)


def set_aside(clinic: Clinic, actor: str, case_id: str, revision: int, status: CaseStatus) -> None:
    """Dismisses or reopens. The resident's work on it is kept, and counts again if the case is validated again."""
    with clinic.database.writing() as session:
        case = find(session, case_id)
        if case.status is status and not case.needs_review:
            return
        _require_revision(case, revision)
        take_out_of_teaching(session, case, status)
        clinic.audit(
            session, actor, "dismissed a case" if status is CaseStatus.DISMISSED else "reopened a case", case.id
        )


def undo(clinic: Clinic, actor: str, case_id: str, revision: int) -> None:
    """Puts back what stood before the last decision. A second undo takes back the first."""
    with clinic.database.writing() as session:
        case = find(session, case_id)
        _require_revision(case, revision)
        _rule(session, case, Ruling.model_validate(case.earlier_ruling or {"status": CaseStatus.WAITING}))
        clinic.audit(session, actor, "undid a decision", case.id)


def take_out_of_teaching(session: Session, case: Case, status: CaseStatus) -> None:
    _rule(session, case, Ruling(status=status))


def _of_eye(case: Case, eye: Eye | None) -> list[Photograph]:
    """A photograph of unknown side may be of this eye; one of the other side is not."""
    return [one for one in case.photographs if one.eye is eye] or [
        one for one in case.photographs if one.eye is Eye.UNKNOWN
    ]


def _likeliest_eye(case: Case, validation: Validation) -> Eye:
    named = [eye for eye, codes in validation.eyes.items() if validation.condition in codes]
    photographs = [one for one in case.photographs if not named or one.eye in named]
    if view := clearest_view(photographs, validation.condition):
        return view.eye
    suggested = {one.eye for one in photographs if validation.condition in (one.rating or {}).get("suggestions", ())}
    sides = set(named) or suggested or {one.eye for one in photographs}
    return min(sides) if named or suggested or len(sides) == 1 else Eye.UNKNOWN


def _require_revision(case: Case, revision: int) -> None:
    if revision != case.revision:
        raise Conflict(f"The case was decided after you opened it. Load it again; it is at revision {case.revision}.")


def _standing(case: Case) -> Ruling:
    return Ruling.model_validate(case, from_attributes=True)


def _rule(session: Session, case: Case, ruling: Ruling) -> None:
    case.earlier_ruling = _standing(case).model_dump(mode="json")
    for name, value in ruling:
        setattr(case, name, value)
    case.needs_review = False
    case.revision += 1
    reckon_urgency(session, case)
    diagnosis = None
    if case.condition:
        diagnosis = Diagnosis(
            condition=case.condition, also_seen=case.also_seen, level=case.level, severity=case.severity
        )
    event = CaseValidated(
        id=case.id,
        revision=case.revision,
        day=case.day.isoformat(),
        diagnosis=diagnosis,
        site=case.site,
        earlier_case_ids=other_visits(session, case),
        photograph_ids=[one.id for one in _of_eye(case, case.eye)],
    )
    with span("gateway decision", case.trace):
        publish(session, event)
    shelving.follow_visit(session, case)

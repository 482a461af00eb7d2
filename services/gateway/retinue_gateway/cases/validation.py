"""The attending's decisions: confirm or correct, dismiss, reopen."""

from sqlalchemy.orm import Session

from retinue_core.curriculum import NORMAL
from retinue_core.errors import Conflict, Refusal
from retinue_core.events import CaseValidated, Diagnosis
from retinue_core.outbox import publish
from retinue_core.vocabulary import Eye
from retinue_gateway.cases.proposal import check_severity, clearest_view, level_for, propose
from retinue_gateway.cases.schemas import Validation
from retinue_gateway.cases.visits import find, other_visits, reckon_urgency
from retinue_gateway.clinic import Clinic
from retinue_gateway.library import shelving
from retinue_gateway.tables import Case, CaseStatus, Photograph


def validate(clinic: Clinic, actor: str, case_id: str, validation: Validation) -> None:
    condition = validation.condition
    check_severity(condition, validation.severity)
    with clinic.database.writing() as session:
        case = find(session, case_id)
        eye = validation.eye or _likeliest_eye(case, validation)
        eyes = {side.value: list(dict.fromkeys(codes)) for side, codes in validation.eyes.items() if codes}
        eyes[eye.value] = list(dict.fromkeys([condition, *eyes.get(eye, ())]))
        if any(NORMAL in codes and len(codes) > 1 for codes in eyes.values()):
            raise Refusal("An eye cannot be normal and have a condition.")
        # A photograph of unknown side may be of this eye; one of the other side is not.
        of_this_eye = [one for one in case.photographs if one.eye is eye]
        of_either = [one for one in case.photographs if one.eye is Eye.UNKNOWN]
        level = level_for(of_this_eye or of_either, condition, validation.level)

        decided = (condition, eye, eyes, level, validation.severity)
        standing = (case.condition, case.eye, case.eyes, case.level, case.severity)
        if validation.revision != case.revision and decided == standing:
            return  # The same request again, after a lost reply.
        _require_revision(case, validation.revision)
        action = "corrected a case" if case.condition else "validated a case"
        case.condition, case.eye, case.eyes, case.level, case.severity = decided
        if case.proposed is None and (proposal := propose(case.photographs)):
            case.proposed = proposal.condition
            case.camera = session.get_one(Photograph, proposal.photograph_id).camera
        _announce(session, case, CaseStatus.VALIDATED)
        clinic.audit(session, actor, action, case.id)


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


def take_out_of_teaching(session: Session, case: Case, status: CaseStatus) -> None:
    case.condition, case.eye, case.eyes, case.level, case.severity = None, None, {}, None, None
    _announce(session, case, status)


def _likeliest_eye(case: Case, validation: Validation) -> Eye:
    named = [eye for eye, codes in validation.eyes.items() if validation.condition in codes]
    photographs = [one for one in case.photographs if not named or one.eye in named]
    if view := clearest_view(photographs, validation.condition):
        return view.eye
    sides = set(named) or {one.eye for one in photographs}
    return min(sides) if named or len(sides) == 1 else Eye.UNKNOWN


def _require_revision(case: Case, revision: int) -> None:
    if revision != case.revision:
        raise Conflict(f"The case was decided after you opened it. Load it again; it is at revision {case.revision}.")


def _announce(session: Session, case: Case, status: CaseStatus) -> None:
    case.status, case.needs_review = status, False
    case.revision += 1
    reckon_urgency(case)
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
    )
    publish(session, event)
    shelving.follow_visit(session, case)

"""Each eye's findings, the doctor's review of them, and the same eye at other visits."""

from datetime import date

from pydantic import BaseModel, Field
from sqlalchemy import select
from sqlalchemy.orm import Session

from retinue_core.contracts.requests import Request
from retinue_core.errors import Conflict, NotFound
from retinue_core.events import InfantAssessed
from retinue_core.rop.findings import Findings
from retinue_core.rop.review import Assessment, Review, assess
from retinue_core.vocabulary import Eye
from retinue_gateway.cases.visits import find, other_visits, reckon_urgency
from retinue_gateway.clinic import Clinic
from retinue_gateway.tables import Case, InfantEye

VISITS_SHOWN = 12


class Revised(Request):
    revision: int = Field(0, description="The eye's revision, so that no review is overwritten unseen.")


class SignedReview(Revised):
    review: Review


class EyeView(BaseModel):
    case_id: str
    day: date
    eye: Eye
    revision: int
    panorama_url: str
    findings: Findings
    review: Review
    reviewed: bool
    assessment: Assessment
    newer_views: bool = Field(description="Views have changed since the review. Assessing again starts it afresh.")


class EyeHistory(BaseModel):
    visits: list[EyeView] = Field(description="Earliest first, this one among them.")


def keep_findings(clinic: Clinic, event: InfantAssessed) -> None:
    with clinic.database.writing() as session:
        case = session.get_one(Case, event.id)
        # An earlier assessment may be of views that have since been removed or erased.
        if event.revision != case.photographs_revision or event.revision == case.infant_revision:
            return
        case.infant_revision, filed = event.revision, {one.id for one in case.photographs}
        for eye in Eye:
            kept = session.get(InfantEye, (case.id, eye))
            found = (
                Findings.model_validate_json(event.findings[eye]).model_dump(mode="json")
                if eye in event.findings
                else None
            )
            if found is None:
                if kept:
                    session.delete(kept)
            elif kept and kept.review is not None and filed >= {view["id"] for view in kept.findings["views"]}:
                kept.newer_findings = found if found["panorama"] != kept.findings["panorama"] else None
            elif not kept or found["panorama"] != kept.findings["panorama"]:
                _start_afresh(session, kept or InfantEye(case_id=case.id, eye=eye, revision=-1, urgent=False), found)
        reckon_urgency(session, case)
    clinic.announce_change()


def get_eye(clinic: Clinic, case_id: str, eye: Eye) -> EyeView:
    with clinic.database.reading() as session:
        return _view(find(session, case_id), _find(session, case_id, eye))


def history(clinic: Clinic, case_id: str, eye: Eye) -> EyeHistory:
    with clinic.database.reading() as session:
        # Two eyes of unknown side may not be one eye.
        others = other_visits(session, find(session, case_id)) if eye is not Eye.UNKNOWN else []
        same_eye = select(Case, InfantEye).join(InfantEye).where(Case.id.in_([case_id, *others]), InfantEye.eye == eye)
        latest = session.execute(same_eye.order_by(Case.day.desc()).limit(VISITS_SHOWN)).all()
        return EyeHistory(visits=[_view(case, kept) for case, kept in reversed(latest)])


def panorama(clinic: Clinic, case_id: str, eye: Eye) -> bytes:
    if content := clinic.objects.find(get_eye(clinic, case_id, eye).findings.panorama):
        return content
    raise NotFound("No such panorama.")


def review_eye(clinic: Clinic, actor: str, case_id: str, eye: Eye, signed: SignedReview) -> None:
    with clinic.database.writing() as session:
        kept, review = _find(session, case_id, eye), signed.review.model_dump(mode="json")
        if kept.review == review:
            return
        _require_revision(kept, signed)
        assessment = assess(Findings.model_validate(kept.findings), signed.review)
        kept.review, kept.lesions, kept.urgent = review, len(assessment.lesions), assessment.urgent
        kept.revision += 1
        reckon_urgency(session, find(session, case_id))
        clinic.audit(session, actor, "reviewed an infant's eye", case_id)


def assess_again(clinic: Clinic, actor: str, case_id: str, eye: Eye, revised: Revised) -> None:
    with clinic.database.writing() as session:
        kept = _find(session, case_id, eye)
        _require_revision(kept, revised)
        _start_afresh(session, kept, kept.newer_findings or kept.findings)
        clinic.audit(session, actor, "began an infant's review again", case_id)


def _start_afresh(session: Session, kept: InfantEye, found: dict[str, object]) -> None:
    """An eye that was urgent stays so until it is reviewed again."""
    kept.findings, kept.newer_findings, kept.review = found, None, None
    kept.lesions, kept.revision = len(Findings.model_validate(found).lesions), kept.revision + 1
    session.add(kept)


def _require_revision(kept: InfantEye, revised: Revised) -> None:
    if revised.revision != kept.revision:
        raise Conflict(f"The eye changed after you opened it. Load it again; it is at revision {kept.revision}.")


def _find(session: Session, case_id: str, eye: Eye) -> InfantEye:
    if kept := session.get(InfantEye, (case_id, eye)):
        return kept
    raise NotFound("That eye has not been examined. It takes a few seconds after an infant's photographs arrive.")


def _view(case: Case, kept: InfantEye) -> EyeView:
    findings, review = Findings.model_validate(kept.findings), Review.model_validate(kept.review or {})
    return EyeView(
        case_id=case.id,
        day=case.day,
        eye=kept.eye,
        revision=kept.revision,
        # The name changes with the views, since a browser keeps the picture for a while.
        panorama_url=f"/api/v1/cases/{case.id}/rop/{kept.eye}/panorama?of={findings.panorama[-20:-4]}",
        findings=findings,
        review=review,
        reviewed=kept.review is not None,
        assessment=assess(findings, review),
        newer_views=kept.newer_findings is not None,
    )

"""How cases enter the library, change there, and leave. Only masked, re-encoded pixels ever enter."""

import hashlib
from collections.abc import Sequence

from sqlalchemy import select
from sqlalchemy.orm import Session

from retinue_core import events
from retinue_core.columns import new_id
from retinue_core.curriculum import GRADED
from retinue_core.curriculum_copy import curriculum_in
from retinue_core.errors import Conflict, NotFound, Refusal
from retinue_core.objects import fundus_key
from retinue_core.outbox import publish
from retinue_core.vocabulary import Eye, Level
from retinue_gateway.cases import visits
from retinue_gateway.cases.proposal import check_severity, clearest_view, level_for
from retinue_gateway.clinic import Clinic
from retinue_gateway.intake.purge import delete_doomed, doom
from retinue_gateway.library.schemas import Approval, Correction
from retinue_gateway.tables import Case, LibraryCase, LibraryPhotograph, Photograph, Tombstone
from retinue_imaging.fundus import KEPT_SIDE, crop_fundus
from retinue_imaging.raster import encode_jpeg
from retinue_imaging.reading import decode
from retinue_imaging.screening import Sight, screen


def find(session: Session, library_case_id: str) -> LibraryCase:
    if case := session.get(LibraryCase, library_case_id):
        return case
    raise NotFound("No such library case.")


def import_photograph(
    clinic: Clinic, content: bytes, conditions: Sequence[str], severity: str | None, eye: Eye, basis: str
) -> tuple[str, bool]:
    """The first condition is the primary one. Returns the case's id, and whether the file was new to the library."""
    source_file = clinic.pseudonym("source", hashlib.sha256(content).hexdigest())
    known = select(LibraryCase.id).filter_by(source_file=source_file)
    with clinic.database.reading() as session:
        if session.get(Tombstone, source_file):
            raise Refusal("This photograph was erased on request.")
        if case_id := session.scalar(known):
            return case_id, False
    fundus = crop_fundus(decode(content, KEPT_SIDE), KEPT_SIDE)
    photograph = _stored(clinic, encode_jpeg(fundus), eye, infant=screen(fundus) is Sight.INFANT)
    with clinic.database.writing() as session:
        if case_id := session.scalar(known):
            doom(session, fundus_key(photograph.id))
            return case_id, False
        case = LibraryCase(condition=conditions[0], also_seen=list(conditions[1:]), severity=severity, basis=basis)
        case.source_file, case.added_on, case.photographs = source_file, clinic.clock.today(), [photograph]
        session.add(case)
        _announce(session, case)
        adopt_level(session, case)
    return case.id, True


def approve(clinic: Clinic, actor: str, case_id: str, approval: Approval) -> str:
    with clinic.database.writing() as session:
        visit = visits.find(session, case_id)
        if visit.condition is None:
            raise Conflict("Validate the case before adding it to the library.")
        case = visit.library_case or LibraryCase(source_case_id=visit.id, withdrawn=True)
        if not case.withdrawn:
            return case.id
        doom(session, *(fundus_key(photograph.id) for photograph in case.photographs))
        case.photographs = [
            _stored(clinic, clinic.objects.get(fundus_key(one.id)), one.eye, infant=one.infant or visit.infant)
            for one in _chosen(visit, approval)
        ]
        case.basis, case.added_on, case.withdrawn = approval.basis, clinic.clock.today(), False
        _copy_diagnosis(visit, case)
        session.add(case)
        _announce(session, case)
        adopt_level(session, case)
        clinic.audit(session, actor, "approved a case for the library", visit.id, case.id)
    delete_doomed(clinic)
    return case.id


def follow_visit(session: Session, visit: Case) -> None:
    """A visit's correction reaches its library copy, and its dismissal withdraws it."""
    if case := visit.library_case:
        # If the diagnosis moved to the other eye, the approved photographs no longer show it.
        if visit.condition and all(_shows_condition(visit, one.eye) for one in case.photographs):
            _copy_diagnosis(visit, case)
        else:
            case.withdrawn = True
        _announce(session, case)


def correct(clinic: Clinic, actor: str, library_case_id: str, correction: Correction) -> None:
    with clinic.database.writing() as session:
        case, condition = find(session, library_case_id), curriculum_in(session)[correction.condition]
        check_severity(condition, correction.severity)
        case.level = level_for(case.photographs, condition, correction.level)
        case.condition, case.severity = correction.condition, correction.severity
        case.also_seen = [code for code in case.also_seen if code != case.condition]
        _announce(session, case)
        clinic.audit(session, actor, "corrected a library case", case.id)


def withdraw(clinic: Clinic, actor: str, library_case_id: str) -> None:
    with clinic.database.writing() as session:
        case = find(session, library_case_id)
        case.withdrawn = True
        _announce(session, case)
        clinic.audit(session, actor, "withdrew a library case", case.id)


def destroy_pixels(session: Session, case: LibraryCase) -> None:
    """Its diagnosis stays, for the grades that were given on it."""
    doom(session, *(fundus_key(photograph.id) for photograph in case.photographs))
    case.photographs, case.withdrawn, case.basis = [], True, ""
    _announce(session, case)


def adopt_level(session: Session, case: LibraryCase) -> None:
    """The rated one. A graded condition that the model does not rate is medium, until an attending says otherwise."""
    if case.level is None and curriculum_in(session)[case.condition].graded:
        view = clearest_view(case.photographs, case.condition)
        if view or case.condition not in GRADED:
            case.level = view.level if view else Level.MEDIUM
            _announce(session, case)


def _chosen(visit: Case, approval: Approval) -> list[Photograph]:
    fit = [one for one in visit.photographs if not one.ungradable_reason and _shows_condition(visit, one.eye)]
    chosen = [one for one in fit if approval.photograph_ids is None or one.id in approval.photograph_ids]
    if not chosen or len(chosen) < len(set(approval.photograph_ids or ())):
        raise Refusal("The library takes only gradable photographs of an eye that has the primary condition.")
    return chosen


def _shows_condition(visit: Case, eye: Eye) -> bool:
    return eye is Eye.UNKNOWN or visit.condition in visit.eyes.get(eye, ())


def _stored(clinic: Clinic, content: bytes, eye: Eye, *, infant: bool) -> LibraryPhotograph:
    photograph = LibraryPhotograph(id=new_id(), eye=eye, infant=infant)
    clinic.objects.put(fundus_key(photograph.id), content)
    return photograph


def _copy_diagnosis(visit: Case, case: LibraryCase) -> None:
    case.condition, case.also_seen = str(visit.condition), visit.also_seen
    case.level, case.severity = visit.level, visit.severity


def _announce(session: Session, case: LibraryCase) -> None:
    session.flush()
    case.revision += 1
    event = events.LibraryChanged(
        id=case.id,
        revision=case.revision,
        diagnosis=events.Diagnosis(
            condition=case.condition, also_seen=case.also_seen, level=case.level, severity=case.severity
        ),
        photographs=[events.Photograph(id=one.id, eye=one.eye) for one in case.photographs if not one.infant],
        source_case_id=case.source_case_id,
        added_on=case.added_on.isoformat(),
        withdrawn=case.withdrawn,
    )
    publish(session, event)

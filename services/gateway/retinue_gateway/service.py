"""The gateway service, and the events that it follows."""

from functools import partial

from sqlalchemy import select

from retinue_core import events
from retinue_core.outbox import outdated_copy
from retinue_core.service import Handlers, Service
from retinue_core.vocabulary import AssignmentKind
from retinue_gateway.app import create_app
from retinue_gateway.cases.ratings import keep_ratings
from retinue_gateway.clinic import Clinic, Peers
from retinue_gateway.intake.purge import purge
from retinue_gateway.rop.eyes import keep_findings
from retinue_gateway.tables import Assignment, Case


def create(clinic: Clinic, peers: Peers) -> Service:
    def case_assigned(event: events.CaseAssigned) -> None:
        with clinic.database.reading() as session:
            of_a_visit = event.kind == AssignmentKind.REAL or session.scalar(
                select(Case.id).filter_by(id=event.case_id)
            )
        if of_a_visit:
            with clinic.database.writing() as session:
                if assignment := outdated_copy(session, Assignment, event):
                    assignment.case_id, assignment.resident_id = event.case_id, event.resident_id
                    assignment.reason, assignment.withdrawn = event.reason, event.withdrawn
        clinic.announce_change()

    app = create_app(clinic, peers)
    handlers: Handlers = {
        events.CaseRated: partial(keep_ratings, clinic),
        events.CaseAssigned: case_assigned,
        events.InfantAssessed: partial(keep_findings, clinic),
    }
    service = app.state.service = Service(
        "gateway", clinic.database, clinic.clock, app, handlers, partial(purge, clinic)
    )
    return service

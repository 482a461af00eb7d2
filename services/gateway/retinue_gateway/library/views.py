"""The library, to browse."""

from sqlalchemy import func, select

from retinue_core.errors import NotFound
from retinue_core.objects import fundus_key
from retinue_gateway.clinic import Clinic
from retinue_gateway.library.schemas import Library, LibraryCaseView, Picture
from retinue_gateway.library.shelving import find
from retinue_gateway.paging import Page
from retinue_gateway.tables import LibraryCase, LibraryPhotograph

WHERE_TO_GET_A_SET = (
    "The teaching library is empty, so there are no virtual cases. Download an open set, such as RFMiD 2.0 "
    "(CC BY 4.0, doi:10.5281/zenodo.7505822), and run: retinue library import PATH"
)


def counts(clinic: Clinic) -> dict[str, int]:
    shelved = select(LibraryCase.condition, func.count()).filter_by(withdrawn=False).group_by(LibraryCase.condition)
    with clinic.database.reading() as session:
        return dict(session.execute(shelved).all())


def browse(clinic: Clinic, page: Page, condition: str | None, *, with_basis: bool) -> Library:
    cases = select(LibraryCase).filter_by(withdrawn=False).order_by(LibraryCase.condition, LibraryCase.id)
    if condition:
        cases = cases.filter_by(condition=condition)
    with clinic.database.reading() as session:
        views = [_view(case, with_basis) for case in session.scalars(cases.limit(page.limit).offset(page.offset))]
    shelved = counts(clinic)
    return Library(cases=views, counts=shelved, hint=None if shelved else WHERE_TO_GET_A_SET)


def holds(clinic: Clinic, case_id: str) -> bool:
    with clinic.database.reading() as session:
        return session.scalar(select(LibraryCase.id).filter_by(id=case_id)) is not None


def get_case(clinic: Clinic, library_case_id: str) -> LibraryCaseView:
    with clinic.database.reading() as session:
        return _view(find(session, library_case_id), with_basis=True)


def picture(clinic: Clinic, photograph_id: str) -> bytes:
    shelved = select(LibraryPhotograph.id).join(LibraryCase).where(LibraryCase.withdrawn.is_(False))
    with clinic.database.reading() as session:
        if session.scalar(shelved.where(LibraryPhotograph.id == photograph_id)) is None:
            raise NotFound("No such photograph.")
    return clinic.objects.get(fundus_key(photograph_id))


def _view(case: LibraryCase, with_basis: bool) -> LibraryCaseView:
    return LibraryCaseView(
        id=case.id,
        condition=case.condition,
        also_seen=case.also_seen,
        level=case.level,
        severity=case.severity,
        added_on=case.added_on,
        withdrawn=case.withdrawn,
        basis=case.basis if with_basis else None,
        photographs=pictures_of(case),
    )


def pictures_of(case: LibraryCase) -> list[Picture]:
    return [Picture(eye=one.eye, url=f"/api/v1/library/photographs/{one.id}") for one in case.photographs]

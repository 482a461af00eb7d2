"""The pilot's quarterly questionnaire (section 4.1). The paper gives no questions, so these are model-written."""

from typing import Annotated

from dateutil.relativedelta import relativedelta
from pydantic import BaseModel, Field
from sqlalchemy import select
from sqlalchemy.orm import Session

from retinue_core.contracts.requests import Label, Prose, Request
from retinue_core.errors import Conflict, Refusal
from retinue_core.vocabulary import Role
from retinue_gateway.clinic import Clinic
from retinue_gateway.pages.language import translatable
from retinue_gateway.tables import Person, QuestionnaireReturn, QuestionnaireTotal

STATEMENTS = {
    "variety": translatable("I have seen a wide enough range of conditions."),
    "fairness": translatable("Patients are shared fairly among the residents."),
    "difficulty": translatable("My cases are about as hard as I can manage."),
    "feedback": translatable("The feedback on my answers helps me improve."),
    "virtual": translatable("Virtual cases teach me what patients alone would not."),
    "workload": translatable("The programme fits into my working day."),
    "confidence": translatable("I read a fundus with more confidence than three months ago."),
}
# Fewer returns than this could be told apart.
FEWEST_SHOWN = 3
COMMENTS_SHOWN = 100


class Questionnaire(BaseModel):
    quarter: int | None = Field(description="Of the resident's own module. Null when none is due.")
    statements: dict[str, str]


class Return(Request):
    ratings: dict[Label, Annotated[int, Field(ge=1, le=5)]] = Field(description="1 disagrees strongly, and 5 agrees.")
    comment: Prose = ""


class QuarterResults(BaseModel):
    quarter: int
    reached: int = Field(description="Residents who have completed it.")
    returned: int
    ratings: dict[str, list[int]] | None = Field(
        description=f"How many gave 1 to 5. Null below {FEWEST_SHOWN} returns."
    )
    comments: list[str]


class Results(BaseModel):
    statements: dict[str, str]
    quarters: list[QuarterResults]


def due(clinic: Clinic, resident_id: str) -> Questionnaire:
    with clinic.database.reading() as session:
        return Questionnaire(quarter=_due(clinic, session, resident_id), statements=STATEMENTS)


def hand_in(clinic: Clinic, resident_id: str, given: Return) -> None:
    """Not audited: the hour would tell whose answers had just been added."""
    if set(given.ratings) != set(STATEMENTS):
        raise Refusal(f"Rate each of: {', '.join(STATEMENTS)}.")
    with clinic.database.writing() as session:
        quarter = _due(clinic, session, resident_id)
        if quarter is None:
            raise Conflict("No questionnaire is due. There is one after every three months.")
        total = session.get(QuestionnaireTotal, quarter) or QuestionnaireTotal(quarter=quarter, ratings={}, comments=[])
        total.ratings = {
            name: [count + (place == rating) for place, count in enumerate(total.ratings.get(name, [0] * 5), 1)]
            for name, rating in given.ratings.items()
        }
        total.comments = sorted(filter(None, [*total.comments, given.comment]))
        session.add_all([total, QuestionnaireReturn(resident_id=resident_id, quarter=quarter)])


def results(clinic: Clinic) -> Results:
    with clinic.database.reading() as session:
        totals = {one.quarter: one for one in session.scalars(select(QuestionnaireTotal))}
        completed = [_completed(clinic, one) for one in session.scalars(select(Person).filter_by(role=Role.RESIDENT))]
    quarters = []
    for quarter in range(1, max([0, *completed, *totals]) + 1):
        total = totals.get(quarter)
        returned = sum(next(iter(total.ratings.values()))) if total else 0
        shown = total if returned >= FEWEST_SHOWN else None
        quarters.append(
            QuarterResults(
                quarter=quarter,
                reached=sum(count >= quarter for count in completed),
                returned=returned,
                ratings=shown.ratings if shown else None,
                comments=shown.comments[:COMMENTS_SHOWN] if shown else [],
            )
        )
    return Results(statements=STATEMENTS, quarters=quarters)


def _completed(clinic: Clinic, resident: Person) -> int:
    since = relativedelta(clinic.clock.today(), resident.started_on)
    return max(0, min(12 * since.years + since.months, clinic.settings.module_months) // 3)


def _due(clinic: Clinic, session: Session, resident_id: str) -> int | None:
    quarter = _completed(clinic, session.get_one(Person, resident_id))
    return quarter if quarter and session.get(QuestionnaireReturn, (resident_id, quarter)) is None else None

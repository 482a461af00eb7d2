"""What simulated years come to."""

from pydantic import BaseModel, Field, computed_field

FIGURE_NAMES = {
    "cases_to_one_of_each": "Cases to one of each condition, median",
    "cases_to_three_of_each": "Cases to three of each, median",
    "cases_to_goal": "Cases to all three goals, median",
    "floor_cases_to_goal": "The floor",
    "slowest_cases_to_goal": "Cases to all three goals, slowest resident",
    "days_to_one_of_each": "Clinic days to one of each, median",
    "days_to_three_of_each": "Clinic days to three of each, median",
    "days_to_goal": "Clinic days to all three goals, median",
    "reach_one_of_each": "Residents who reach one of each, %",
    "reach_three_of_each": "Residents who reach three of each, %",
    "reach_goal": "Residents who reach all three goals, %",
    "real_cases": "Real cases a resident",
    "virtual_cases": "Virtual cases a resident",
    "real_cases_from_fair_share": "Real cases away from a fair share",
    "conditions_in_patients": "Conditions met in a patient",
    "fewest_conditions_in_patients": "Conditions met in a patient, fewest",
    "patients_with_no_resident": "Patients who went to no resident",
    "marks_a_day": "Answers to mark a day",
    "most_marks_in_a_day": "Answers to mark on the busiest day",
    "skill": "True skill at year's end, %",
    "weakest_skill": "True skill at year's end, weakest resident, %",
    "guess_wins": "Guessing what they most lack wins, %",
    "late_guess_wins": "The same in their last ten cases to the goals, %",
    "informed_guess_wins": "Guessing a virtual case from the rules wins, %",
    "forecast_error": "Error of the forecast at case 30, in cases, median",
}
_HEADLINES = (
    "cases_to_goal",
    "days_to_goal",
    "reach_goal",
    "skill",
    "real_cases_from_fair_share",
    "patients_with_no_resident",
    "marks_a_day",
    "informed_guess_wins",
)


class Figure(BaseModel):
    """With its 95% interval. None stands for a goal that was not reached within the year."""

    value: float | None
    low: float | None
    high: float | None

    def __str__(self) -> str:
        value, low, high = (
            "never" if one is None else f"{round(one, 1):g}" for one in (self.value, self.low, self.high)
        )
        return value if low == high else f"{value} ({low} to {high})"


class Simulated(BaseModel):
    note: str = "These are simulations, with made-up residents. They are not evidence of how real residents learn."
    rules: str
    learner: str
    years: int
    residents: int
    median_cases_to_goal: float | None
    floor_cases_to_goal: float | None = Field(description="With no failure and no easy case, on the same arrivals.")
    figures: dict[str, Figure]


class Trial(BaseModel):
    """The programme's own patients, rota and library, played again under two policies."""

    days: int
    patients: int
    current: Simulated
    proposed: Simulated

    @computed_field  # type: ignore[prop-decorator]
    @property
    def summary(self) -> list[str]:
        played = f"Played on your {self.patients} patients of {self.days} days, repeated until the modules end."
        changes = [
            f"{FIGURE_NAMES[name]}: now {self.current.figures[name]}, proposed {self.proposed.figures[name]}."
            for name in _HEADLINES
        ]
        return [f"{played} {self.current.note}", *changes]

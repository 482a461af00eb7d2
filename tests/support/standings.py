"""Residents as the rules see them, with no database."""

from datetime import date

from retinue_allocator.expert_system import rule_set
from retinue_allocator.learning import Exposure
from retinue_allocator.questions import Patient, Programme
from retinue_allocator.reasons import explain, why_not
from retinue_allocator.shelf import Stock
from retinue_allocator.standing import Progress, Standing
from retinue_core.contracts.allocator import Policy
from retinue_core.contracts.rota import Absence
from retinue_core.curriculum import CONDITIONS, GRADED
from retinue_core.settings import Settings
from retinue_core.vocabulary import Level

MONDAY, TUESDAY, TODAY = date(2026, 6, 1), date(2026, 6, 2), date(2026, 6, 22)
FULL_SHELF = dict.fromkeys(CONDITIONS, Stock(2, 1))
SETTINGS = Settings()


def programme(**policy):
    return Programme(SETTINGS, Policy(**policy), {})


def seen(count, grade=0, last=MONDAY, **more):
    return Exposure(count, last if count else None, grade, competent=grade >= 7, **more)


def resident(months=3, present=True, today=0, patients_today=0, site="", fair_share=0, **exposures):
    absence = None if present else Absence.LEAVE
    return Standing("", TODAY, months, Progress(exposures), absence, site, today, patients_today, today, fair_share)


def finished(**changes):
    return resident(**dict.fromkeys(GRADED, seen(3, 8)) | changes)


def for_patient(patient, *roster, rules="paper", seed="seed", **policy):
    for number, standing in enumerate(roster):
        standing.resident_id = str(number)
    patient = Patient(patient, Level.MEDIUM) if isinstance(patient, str) else patient
    question = programme(**policy).who_gets(patient, roster, seed)
    return question, in_words(question, rule_set(rules).decide(question), patient.condition)


def next_case(kind, standing, shelf=FULL_SHELF, rules="paper", seed="seed", **policy):
    question = programme(**policy).which_condition(kind, standing, shelf, seed)
    verdict = rule_set(rules).decide(question)
    return in_words(question, verdict, verdict.chosen)


def in_words(question, verdict, condition):
    """Every decision can be explained, to the winner and to each of the others."""
    if verdict.chosen:
        assert explain(question, verdict, verdict.chosen, CONDITIONS[condition]).endswith(".")
        assert set(why_not(question, verdict, verdict.chosen)) == set(question.candidates) - {verdict.chosen}
    return verdict

"""A stored decision, run again and put into words."""

from functools import lru_cache

from sqlalchemy.orm import Session

from retinue_allocator import tables
from retinue_allocator.expert_system import Question, RuleSet
from retinue_allocator.reasons import why_not
from retinue_core.contracts.allocator import Decision, Step
from retinue_core.errors import NotFound

_rules_of = lru_cache(8)(RuleSet)


def replay(session: Session, assignment_id: str) -> Decision:
    stored = session.get(tables.Decision, assignment_id)
    if stored is None:
        raise NotFound("No such assignment.")
    question = Question.model_validate(stored.question)
    verdict = _rules_of(session.get_one(tables.StoredRules, stored.rule_set).text).decide(question)
    return Decision(
        assignment_id=assignment_id,
        reason=stored.reason,
        rule_set=stored.rule_set,
        inputs=stored.question,
        trace=[Step(rule=rule, passed_over=names) for rule, names in stored.trace.items()],
        chosen=stored.chosen,
        why_not=why_not(question, verdict, stored.chosen),
        odds={code: round(odds, 4) for code, odds in verdict.odds.items()},
        replayed=verdict.chosen,
    )

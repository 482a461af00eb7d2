"""Why a case went where it did, in one sentence."""

from datetime import date

from retinue_allocator.expert_system import Question, Verdict
from retinue_core.curriculum import CONDITIONS
from retinue_core.vocabulary import AssignmentKind

# What the chosen resident had, by the rule that settled it.
_RESIDENT = {
    "r1-fewest-today": "had the fewest cases today ({today})",
    "r3-never-seen": "had not yet seen {condition}",
    "r4-fewest-of-condition": "had seen the fewest cases of {condition} ({seen})",
    "r5-lowest-grade": "was furthest from competence in {condition} (best grade {best_grade})",
    "r6-oldest-encounter": "had gone longest without {condition} (last on {last_day})",
    "r7-fewest-in-topic": "had seen the fewest cases in the topic of {condition} ({in_topic})",
    "r8-fewest-of-condition": "had seen the fewest cases of {condition} ({seen})",
    "r9-fewest-of-the-19": "had seen the fewest cases of the curriculum ({of_the_19})",
    "r3b-fewest-today": "had the fewest cases today ({today})",
    "r4b-fewest-overall": "had seen the fewest cases overall ({overall})",
}
_CONDITION = {
    "r3v-never-seen": "which they had not yet seen",
    "r4v-fewest-cases": "of which they had seen the fewest cases ({seen})",
    "r5v-lowest-grade": "in which they were furthest from competence (best grade {best_grade})",
    "r6v-oldest-encounter": "which they had gone longest without (last on {last_day})",
    "r7v-fewest-cases": "of which they had seen the fewest cases ({seen})",
}
_OVERDUE = {
    "r1s-one-of-each": "After month {one_of_each_by} this resident had still not seen {condition}",
    "r4s-three-of-each": "After month {three_of_each_by} this resident had seen only {seen} of {cases_goal} cases of "
    "{condition}",
    "r5s-competent-in-each": "After month {competent_by} this resident had not yet shown competence in {condition}",
}


def explain(question: Question, verdict: Verdict, chosen: str, condition: str) -> str:
    slots = question.candidates[chosen]
    words = {
        **question.programme,
        **slots,
        "condition": CONDITIONS[condition].in_a_sentence,
        "last_day": date.fromordinal(max(1, slots["last_seen"])).isoformat(),
    }
    return _sentence(question.kind, verdict, chosen).format_map(words)


def _sentence(kind: AssignmentKind, verdict: Verdict, chosen: str) -> str:
    drawn = "draw" in verdict.trace
    match kind:
        case AssignmentKind.REAL:
            rules = [rule for rule in verdict.trace if rule in _RESIDENT]
            if not rules:
                if drawn:
                    return "The residents present were level on every rule, so a draw decided."
                return "This was the only resident who could take a patient."
            among = "Of the residents level on the earlier rules" if len(rules) > 1 else "Of the residents present"
            ending = ", and won the draw between equals." if drawn else "."
            return f"{among}, this one {_RESIDENT[rules[-1]]}{ending}"
        case AssignmentKind.VIRTUAL:
            rules = [rule for rule in verdict.trace if rule in _CONDITION]
            unruled = "drawn from conditions of equal need" if drawn else "the only condition on the shelf for them"
            why = _CONDITION[rules[-1]] if rules else unruled
            return f"With no patient today, this resident gets a library case of {{condition}}, {why}."
        case AssignmentKind.CATCH_UP:
            return f"{_OVERDUE[verdict.due[chosen]]}, so they get a supplementary case."
        case AssignmentKind.SHARED:
            return "A patient had {condition}, which is outside the curriculum, so every resident gets to see the case."
        case AssignmentKind.RARE:
            return "This resident has met all three goals and had not yet seen {condition}, one of the rare classes."

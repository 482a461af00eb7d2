"""Why a case went where it did, and why not elsewhere, in a sentence each."""

from datetime import date

from retinue_allocator.expert_system import Circumstance, Question, Verdict
from retinue_core.curriculum import Condition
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
    "a2-scarce": "had never met {condition} in a patient, and it is scarce here",
    "a3-fewest-today": "had the fewest cases today ({today})",
    "a4-fair-share": "was furthest short of a fair share of patients",
    "a5-gains-most": "gained most towards their goals from {level} case of {condition} ({seen} seen, {shown})",
    "a6-least-held-up": "was least held up by a case of {condition}, which none of them needed",
    "a7-first-patient": "had never met {condition} in a patient",
    "a8-most-faded": "was likeliest to have lost {condition} (last seen: {last_day}; chance of passing {chance}%)",
    "knows-the-patient": "had not seen this patient before",
    "follow-up": "had seen this patient before",
}
# What the one passed over had, beside the `chosen` one's figures.
_PASSED_OVER = {
    "away": "Was away, or had not started.",
    "initiation": "Was in the initiation months.",
    "module-over": "Had finished the module.",
    "on-leave": "Was on leave.",
    "in-theatre": "Was in theatre.",
    "day-off": "Had the day off.",
    "holiday": "It was a holiday at their site.",
    "between-blocks": "Was between blocks.",
    "checked-out": "Had checked out.",
    "not-checked-in": "Had not checked in.",
    "other-site": "Was at another site.",
    "handed-back": "Had already given this case up.",
    "daily-cap": "Had reached the day's cap on graded cases.",
    "knows-the-patient": "Had seen this patient before.",
    "follow-up": "Had not seen this patient before.",
    "draw": "Was level, and lost the draw.",
    **dict.fromkeys(
        ("r1-fewest-today", "r3b-fewest-today", "a3-fewest-today"), "Had {today} today, against {chosen[today]}."
    ),
    **dict.fromkeys(
        ("r3-never-seen", "r4-fewest-of-condition", "r8-fewest-of-condition", "r3v-never-seen", "r4v-fewest-cases"),
        "Cases of it seen: {seen}, against {chosen[seen]}.",
    ),
    "r7v-fewest-cases": "Cases of it seen: {seen}, against {chosen[seen]}.",
    **dict.fromkeys(
        ("r5-lowest-grade", "r5v-lowest-grade"), "Best grade {best_grade} and {shown}, against {chosen[best_grade]}."
    ),
    **dict.fromkeys(
        ("r6-oldest-encounter", "r6v-oldest-encounter"), "Last seen: {last_day}, against {chosen[last_day]}."
    ),
    "r7-fewest-in-topic": "Cases in the topic: {in_topic}, against {chosen[in_topic]}.",
    "r9-fewest-of-the-19": "Cases of the curriculum: {of_the_19}, against {chosen[of_the_19]}.",
    "r4b-fewest-overall": "Cases overall: {overall}, against {chosen[overall]}.",
    "a1-keep-places": "Did not need it, and their places under the cap are kept for what they do.",
    **dict.fromkeys(("a2-scarce", "a7-first-patient"), "Had already met it in a patient."),
    "a4-fair-share": "Had had more patients than a fair share, by comparison.",
    "a5-gains-most": "Gained less from {level} case, with {seen} seen and {shown}.",
    "a6-least-held-up": "Did not need it, and keeps the day for what they lack.",
    "a8-most-faded": "Had it fresher: last seen {last_day}, with a chance of passing of {chance}%.",
    "empty-shelf": "The library had no suitable case.",
    "on-time": "Was not overdue.",
    "r3b-share": "No such patient was waiting to be shared.",
    "one-of-each-rare-class": "Had been seen, or is not a rare class.",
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


def explain(question: Question, verdict: Verdict, chosen: str, condition: Condition) -> str:
    words = _words(question, chosen) | {"condition": condition.in_a_sentence}
    return _sentence(question, verdict, chosen).format_map(words)


def why_not(question: Question, verdict: Verdict, chosen: str) -> dict[str, str]:
    rules, winner = {name: rule for rule, names in verdict.trace.items() for name in names}, _words(question, chosen)

    def lost(name: str) -> str:
        if name in rules:
            return _PASSED_OVER[rules[name]].format_map(_words(question, name) | {"chosen": winner})
        if name in verdict.odds:
            return f"Had a chance of {verdict.odds[name]:.0%} in the draw."
        return "An attending named another resident."

    return {name: lost(name) for name in question.candidates if name != chosen}


def _words(question: Question, name: str) -> dict[str, object]:
    slots = question.candidates[name]
    return {
        **question.programme,
        **slots,
        "last_day": date.fromordinal(slots["last_seen"]).isoformat() if slots["last_seen"] else "never",
        "level": "an easy" if question.programme.get("easy") else "a medium or difficult",
        "shown": "competent" if slots["competent"] else "not yet competent",
    }


def _by_weight(question: Question, verdict: Verdict, chosen: str) -> str:
    slots = question.candidates[chosen]
    if slots["seen"] < question.programme["cases_goal"]:
        need = "of which they had seen {seen} of {cases_goal} cases"
    elif not slots["competent"]:
        need = "in which they had yet to show competence"
    else:
        need = "to review what they last saw on {last_day}"
    beside = ", beside a condition that they confuse with it" if slots["look_alike"] else ""
    odds = f"a chance of {verdict.odds[chosen]:.0%}" if verdict.odds[chosen] >= 0.005 else "a small chance"
    opening = "With no patient today" if question.kind is AssignmentKind.VIRTUAL else "Being behind on a goal"
    return f"{opening}, this resident gets a library case of {{condition}}, {need}{beside}, drawn with {odds}."


def _sentence(question: Question, verdict: Verdict, chosen: str) -> str:
    if Circumstance.NAMED in question.rota.get(chosen, ()):
        return "An attending gave the case to this resident."
    if verdict.odds:
        return _by_weight(question, verdict, chosen)
    drawn = "draw" in verdict.trace
    match question.kind:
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

"""Runs a set of `.clp` rules on one question."""

import hashlib
import threading
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cache
from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryDirectory

import clips
from pydantic import BaseModel

from retinue_core.contracts.rota import Absence
from retinue_core.vocabulary import AssignmentKind

# Numbers and truth values only, so that no user's text can become a fact.
Slots = dict[str, bool | int]

RULE_SETS = {
    "paper": "paper/0-facts paper/1-roster paper/7-real-cases paper/8-outside-the-19 paper/9-virtual-cases "
    "paper/10-supplementary-cases rota",
    "adaptive": "adaptive/facts paper/1-roster adaptive/patients paper/8-outside-the-19 paper/10-supplementary-cases "
    "adaptive/library rota",
    "random": "paper/0-facts paper/1-roster random/chance rota",
}
# The trace is gathered inside CLIPS, since a call into Python for each candidate would take longer than the rules.
_TRACE = """
(defglobal ?*trace* = "")
(deffunction note-passed-over (?id ?rule) (bind ?*trace* (str-cat ?*trace* ?id " " ?rule " ")))
"""


class Circumstance(StrEnum):
    NAMED = "named"
    OTHER_SITE = "other-site"
    HANDED_BACK = "handed-back"
    AT_CAP = "at-cap"
    KNOWS_THE_PATIENT = "knows-the-patient"
    FOLLOWS_THE_PATIENT = "follows-the-patient"


class Question(BaseModel):
    """All that a decision depends on. `candidates` is keyed by resident for a patient, and otherwise by condition."""

    kind: AssignmentKind
    programme: Slots
    candidates: dict[str, Slots]
    rota: dict[str, list[Absence | Circumstance]] = {}
    scarce: bool = False


@dataclass
class Verdict:
    chosen: str | None = None
    # The candidates that each rule passed over, in the order of firing.
    trace: dict[str, list[str]] = field(default_factory=dict)
    # The Table 10 rule that made each condition overdue.
    due: dict[str, str] = field(default_factory=dict)
    # Each condition's chance, where they were drawn by weight.
    odds: dict[str, float] = field(default_factory=dict)
    # Of the library case: that it be medium or difficult, and the resident's chance of passing it.
    hard: bool = False
    aim: float | None = None


class RuleSet:
    def __init__(self, text: str) -> None:
        self.text = text
        self.version = hashlib.sha256(text.encode()).hexdigest()[:12]
        self._lock = threading.Lock()
        self._names: list[str] = []
        self._verdict, self._odds_noted = Verdict(), ""
        self._environment = clips.Environment()
        for note in (self._due, self._odds, self._want, self._chosen):
            self._environment.define_function(note, "note" + note.__name__.replace("_", "-"))
        with TemporaryDirectory() as folder:  # CLIPS loads whole programs only from files.
            file = Path(folder, "rules.clp")
            file.write_text(_TRACE + text, "utf-8")
            self._environment.load(str(file))
        # clipspy's router explains a failed load. Left on, it calls into Python for each character of each fact.
        for router in self._environment.routers():
            router.deactivate()
        self._slots = {
            name: {slot.name.replace("-", "_") for slot in self._environment.find_template(name).slots}
            for name in ("programme", "candidate")
        }

    def decide(self, question: Question) -> Verdict:
        facts = [f"(decide (kind {question.kind}))", "(scarce)" * question.scarce]
        facts.append(self._pattern("programme", question.programme).format_map(question.programme))
        pattern = self._pattern("candidate", next(iter(question.candidates.values()), {}), "(id {}) ")
        for number, (name, slots) in enumerate(question.candidates.items()):
            facts.append(pattern.format(number, **slots))
            facts += (f"(rota (id {number}) (is {word}))" for word in question.rota.get(name, ()))
        asserted = " ".join(facts).replace("True", "TRUE").replace("False", "FALSE")
        with self._lock:
            self._names, self._verdict, self._odds_noted = list(question.candidates), Verdict(), ""
            self._environment.reset()
            # Asserted inside CLIPS: clipspy never frees a fact that it has handed to Python.
            self._environment.eval(f"(progn (assert {asserted}) TRUE)")
            self._environment.run()
            verdict, trace = self._verdict, self._environment.eval("?*trace*").split()
            passed_over = {self._names[int(number)]: rule for number, rule in zip(trace[::2], trace[1::2], strict=True)}
            for name, rule in passed_over.items():
                verdict.trace.setdefault(rule, []).append(name)
            if self._odds_noted:
                left = (name for name in self._names if name not in passed_over)
                verdict.odds = dict(zip(left, map(float, self._odds_noted.split()), strict=True))
            return verdict

    def _pattern(self, template: str, slots: Slots, first: str = "") -> str:
        """A rule set is told only what its templates have a slot for."""
        known = (f"({name.replace('_', '-')} {{{name}}})" for name in slots if name in self._slots[template])
        return f"({template} {first}{' '.join(known)})"

    def _due(self, candidate: int, rule: str) -> None:
        self._verdict.due[self._names[candidate]] = str(rule)

    def _odds(self, odds: str) -> None:
        """Of the candidates that are left, in their order."""
        self._odds_noted = odds

    def _want(self, hard: str, percent: int) -> None:
        self._verdict.hard, self._verdict.aim = hard == "TRUE", percent / 100

    def _chosen(self, candidate: int) -> None:
        self._verdict.chosen = self._names[candidate]
        self._verdict.hard |= self._verdict.due.get(self._verdict.chosen) == "r5s-competent-in-each"


@cache
def rules_text(name: str) -> str:
    folder = files(__package__).joinpath("rules")
    return "\n".join(folder.joinpath(f"{file}.clp").read_text("utf-8") for file in RULE_SETS[name].split())


@cache
def rule_set(name: str) -> RuleSet:
    return RuleSet(rules_text(name))

"""Runs a set of `.clp` rules on one question."""

import hashlib
import threading
from dataclasses import dataclass, field
from functools import cache
from importlib.resources import as_file, files
from pathlib import Path
from tempfile import TemporaryDirectory

import clips
from pydantic import BaseModel

from retinue_core.vocabulary import AssignmentKind

# Numbers and truth values only, so that no user's text can become a fact.
Slots = dict[str, bool | int]


class Question(BaseModel):
    """All that a decision depends on. `candidates` is keyed by resident for a patient, and otherwise by condition."""

    kind: AssignmentKind
    programme: Slots
    candidates: dict[str, Slots]


@dataclass
class Verdict:
    chosen: str | None = None
    # The candidates that each rule passed over, in the order of firing.
    trace: dict[str, list[str]] = field(default_factory=dict)
    # The Table 10 rule that made each condition overdue.
    due: dict[str, str] = field(default_factory=dict)


class RuleSet:
    def __init__(self, text: str) -> None:
        self.text = text
        self.version = hashlib.sha256(text.encode()).hexdigest()[:12]
        self._lock = threading.Lock()
        self._names: list[str] = []
        self._verdict = Verdict()
        self._environment = clips.Environment()
        self._environment.define_function(self._passed_over, "note-passed-over")
        self._environment.define_function(self._due, "note-due")
        self._environment.define_function(self._chosen, "note-chosen")
        with TemporaryDirectory() as folder:  # CLIPS loads whole programs only from files.
            file = Path(folder, "rules.clp")
            file.write_text(text, "utf-8")
            self._environment.load(str(file))
        # clipspy's router explains a failed load. Left on, it calls into Python for each character of each fact.
        for router in self._environment.routers():
            router.deactivate()

    def decide(self, question: Question) -> Verdict:
        facts = [f"(decide (kind {question.kind}))", _fact("programme", question.programme)]
        facts += [_fact("candidate", slots | {"id": n}) for n, slots in enumerate(question.candidates.values())]
        with self._lock:
            self._names, self._verdict = list(question.candidates), Verdict()
            self._environment.reset()
            # Asserted inside CLIPS: clipspy never frees a fact that it has handed to Python.
            self._environment.eval(f"(progn (assert {' '.join(facts)}) TRUE)")
            self._environment.run()
            return self._verdict

    def _passed_over(self, candidate: int, rule: str) -> None:
        self._verdict.trace.setdefault(str(rule), []).append(self._names[candidate])

    def _due(self, candidate: int, rule: str) -> None:
        self._verdict.due[self._names[candidate]] = str(rule)

    def _chosen(self, candidate: int) -> None:
        self._verdict.chosen = self._names[candidate]


def _fact(template: str, slots: Slots) -> str:
    values = " ".join(f"({name.replace('_', '-')} {str(value).upper()})" for name, value in slots.items())
    return f"({template} {values})"


@cache
def paper_rules() -> RuleSet:
    with as_file(files(__package__).joinpath("rules", "paper")) as folder:
        tables = sorted(folder.glob("*.clp"), key=lambda file: int(file.name.partition("-")[0]))
        return RuleSet("\n".join(file.read_text("utf-8") for file in tables))

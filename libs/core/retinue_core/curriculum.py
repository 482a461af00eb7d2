"""The conditions that a resident learns: the paper's, with whatever a programme has changed or added."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from importlib.resources import files
from typing import Annotated, Any

import yaml
from pydantic import StringConstraints

from retinue_core.errors import Refusal

NORMAL = "C0"
OTHER = "OTHER"
ROP = "ROP"

ConditionCode = Annotated[str, StringConstraints(pattern=r"^[A-Z][A-Z0-9]{1,11}$")]


@dataclass(frozen=True)
class Condition:
    code: str
    name: str
    topic: str | None = None
    urgent: bool = False
    aliases: tuple[str, ...] = ()
    severities: tuple[str, ...] = ()

    @property
    def graded(self) -> bool:
        return self.topic is not None

    @property
    def in_a_sentence(self) -> str:
        """A name that a director wrote may begin with an eponym, so only the paper's are put in lower case."""
        own = self.code not in CONDITIONS or CONDITIONS[self.code].name != self.name
        return self.name if own or self.name.startswith(("Vogt", "Bietti")) else self.name.lower()


class Curriculum:
    """Graded conditions come first, by topic."""

    def __init__(self, conditions: Iterable[Condition]) -> None:
        by_code = {condition.code: condition for condition in conditions}
        topics = [*dict.fromkeys(one.topic for one in by_code.values() if one.topic), None]
        in_order = sorted(by_code.values(), key=lambda one: (topics.index(one.topic), one.code == OTHER))
        self.conditions = {condition.code: condition for condition in in_order}
        self.graded = tuple(condition.code for condition in in_order if condition.graded)

    def __getitem__(self, code: str) -> Condition:
        if code not in self.conditions:
            raise Refusal(f"{code} is not a condition code; use one of {', '.join(self.conditions)}.")
        return self.conditions[code]

    def changed(self, changes: Iterable[Condition]) -> "Curriculum":
        kept = self.conditions
        changed = (replace(one, aliases=kept[one.code].aliases) if one.code in kept else one for one in changes)
        return Curriculum([*kept.values(), *changed])


def _condition(code: str, topic: str | None, entry: dict[str, Any]) -> Condition:
    lists: dict[str, Any] = {key: tuple(entry.get(key, ())) for key in ("aliases", "severities")}
    return Condition(code, topic=topic, **entry | lists)


_document = yaml.safe_load(files(__package__).joinpath("curriculum.yaml").read_text("utf-8"))
# What the model knows, the simulator plays, and every programme starts from.
PAPERS = Curriculum(
    _condition(code, topic, entry)
    for topic, entries in [*_document["topics"].items(), (None, _document["rare"])]
    for code, entry in entries.items()
)
CONDITIONS, GRADED = PAPERS.conditions, PAPERS.graded

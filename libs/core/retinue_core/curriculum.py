"""The conditions that a resident learns."""

from dataclasses import dataclass
from importlib.resources import files
from typing import Annotated, Any

import yaml
from pydantic import AfterValidator, WithJsonSchema

NORMAL = "C0"
OTHER = "OTHER"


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
        return self.name if self.name.startswith(("Vogt", "Bietti")) else self.name.lower()


def _condition(code: str, topic: str | None, entry: dict[str, Any]) -> Condition:
    lists: dict[str, Any] = {key: tuple(entry.get(key, ())) for key in ("aliases", "severities")}
    return Condition(code, topic=topic, **entry | lists)


_document = yaml.safe_load(files(__package__).joinpath("curriculum.yaml").read_text("utf-8"))
CONDITIONS = {
    code: _condition(code, topic, entry)
    for topic, entries in [*_document["topics"].items(), (None, _document["rare"])]
    for code, entry in entries.items()
}
GRADED = tuple(code for code, condition in CONDITIONS.items() if condition.graded)


def _known(code: str) -> str:
    if code not in CONDITIONS:
        raise ValueError(f"is not a condition code; use one of {', '.join(CONDITIONS)}")
    return code


ConditionCode = Annotated[str, AfterValidator(_known), WithJsonSchema({"type": "string", "enum": list(CONDITIONS)})]

"""Everything that there is to translate, as a gettext template."""

import io
from pathlib import Path
from typing import Any

from babel.messages.catalog import Catalog
from babel.messages.extract import DEFAULT_KEYWORDS, extract_from_dir
from babel.messages.pofile import write_po

from retinue_core import errors
from retinue_core.contracts.portfolio import Group
from retinue_core.contracts.rota import Absence, Duty
from retinue_core.curriculum import CONDITIONS
from retinue_core.rop.severity import UNDETERMINED, EtropType, Label, PlusGrade, Zone
from retinue_core.settings import WEEKDAYS
from retinue_core.vocabulary import Eye, Level, Role
from retinue_gateway.pages.language import capitalised

GATEWAY = Path(__file__).parents[1]
WORDS = (
    *Absence,
    *Duty,
    *EtropType,
    *Eye,
    *Group,
    *Label,
    *Level,
    *PlusGrade,
    *Role,
    *Zone,
    *WEEKDAYS,
    UNDETERMINED,
    "typical",
)


def template() -> bytes:
    catalogue, refusals = Catalog(project="Retinue"), [name for name in vars(errors) if name[0].isupper()]
    keywords: dict[str, Any] = {**DEFAULT_KEYWORDS, **dict.fromkeys(["translatable", *refusals])}
    methods = [("**.py", "python"), ("**.html", "jinja2")]
    for file, line, message, _, context in extract_from_dir(
        GATEWAY, methods, {"**.html": {"silent": "false"}}, keywords
    ):
        if message:
            catalogue.add(message, locations=[(file, line)], context=context)
    for condition in CONDITIONS.values():
        for text in filter(None, (condition.name, condition.topic, *map(capitalised, condition.severities))):
            catalogue.add(text)
    for word in WORDS:
        catalogue.add(capitalised(word))
    write_po(written := io.BytesIO(), catalogue, width=120)
    return written.getvalue()

"""Two keys for each condition, so that a correction takes three."""

import re
from functools import lru_cache
from itertools import chain, product
from string import ascii_lowercase

from retinue_core.curriculum import CONDITIONS, Curriculum

# Where the initials would not be the first guess.
CHOSEN = {
    "C0": "no",
    "C1": "am",
    "C11": "br",
    "C32": "cr",
    "C27": "cs",
    "C15": "er",
    "C14": "du",
    "C22": "rd",
    "C25": "ca",
    "C18": "de",
    "OTHER": "ot",
    "ROP": "ro",
}


@lru_cache(4)
def shortcuts(curriculum: Curriculum) -> dict[str, str]:
    """The paper's conditions keep their keys, whatever a director renames or adds."""
    keys = dict(CHOSEN)
    for code, condition in chain(CONDITIONS.items(), sorted(curriculum.conditions.items())):
        first, *others = re.findall(r"[a-z]+", condition.name.lower()) or ["x"]
        seconds = chain((word[0] for word in others), first[1:], ascii_lowercase)
        wanted = chain((first[0] + second for second in seconds), map("".join, product(ascii_lowercase, repeat=2)))
        keys.setdefault(code, next(pair for pair in wanted if pair not in keys.values()))
    return keys

"""The cases that one resident could be given as a virtual one."""

import random
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Mapping
from typing import NamedTuple

from retinue_allocator.expert_system import Verdict
from retinue_allocator.learning import chance, hardness_of, is_hard
from retinue_core.vocabulary import Level

# A virtual case is the best fit among this many, drawn at random, so that residents get different photographs.
CASES_WEIGHED = 6
Hardness = Callable[[list[str]], list[float]]


class Stock(NamedTuple):
    cases: int = 0
    hard_cases: int = 0
    # With those that they have had, which come round again once the new ones are used up.
    hard_in_all: int = 0


class Library:
    def __init__(self, cases: Mapping[str, tuple[str, Level | None]]) -> None:
        """Each case's condition and level, by its id."""
        self.levels = {case_id: level for case_id, (_, level) in cases.items()}
        self.kinds = {case_id: (condition, is_hard(level)) for case_id, (condition, level) in cases.items()}
        self.counts = Counter(self.kinds.values())
        self.of: dict[str, list[str]] = defaultdict(list)
        for case_id, (condition, _) in cases.items():
            self.of[condition].append(case_id)


_NONE = Library({})


class Shelf:
    """Of each condition, the cases that are new to the resident; only when none is left, those that they have had."""

    def __init__(
        self, library: Library, had: Collection[str], barred: Collection[str], left_over: Library = _NONE
    ) -> None:
        """`had` is earliest first. The `left_over` patients, whom nobody was there to see, go before the library's."""
        self._library, self._left_over, self._used = library, left_over, {*had, *barred}
        self._had, self._barred = had, barred

    def stock(self) -> dict[str, Stock]:
        new = self._library.counts + self._left_over.counts
        new.subtract(Counter(filter(None, map(self._library.kinds.get, self._used))))
        stock = {}
        for code in {code for code, _ in new}:
            pool = (
                new
                if new[code, True] or new[code, False]
                else Counter(map(self._library.kinds.__getitem__, self._repeats(code)))
            )
            stock[code] = Stock(
                pool[code, True] + pool[code, False], pool[code, True], self._library.counts[code, True]
            )
        return stock

    def take(self, verdict: Verdict, ability: float, hardness: Hardness, seed: str) -> tuple[str, float]:
        """The case of the chosen condition that best fits what the rules ask for, and how hard it is."""
        code, aim = str(verdict.chosen), verdict.aim
        waiting = self._left_over.of.get(code, [])
        new = [case_id for case_id in self._library.of.get(code, ()) if case_id not in self._used]
        pool = [*waiting, *new] or self._repeats(code)
        if verdict.hard:
            pool = [one for one in pool if (self._library.kinds.get(one) or self._left_over.kinds[one])[1]] or pool
        if pool[0] in waiting:
            return pool[0], hardness_of(self._left_over.levels[pool[0]])
        drawn = random.Random(f"case {seed}").sample(pool, min(len(pool), CASES_WEIGHED)) if new else pool[:1]
        weighed = list(zip(drawn, hardness(drawn), strict=True))
        return weighed[0] if aim is None else min(weighed, key=lambda one: abs(chance(ability, one[1]) - aim))

    def _repeats(self, code: str) -> list[str]:
        of_it = set(self._library.of.get(code, ())).difference(self._barred)
        return [case_id for case_id in self._had if case_id in of_it]

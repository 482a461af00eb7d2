"""Both rule sets under each learner and preset: `python benchmarks/allocation_rules.py`."""

import json
import subprocess
import sys
from pathlib import Path

from retinue_core.contracts.simulation import FIGURE_NAMES, Figure

# The rules were tuned on seeds under 1,100.
FIRST_SEED = 2000
SHOWN = (
    "cases_to_goal",
    "floor_cases_to_goal",
    "slowest_cases_to_goal",
    "days_to_goal",
    "reach_goal",
    "skill",
    "weakest_skill",
    "real_cases_from_fair_share",
    "fewest_conditions_in_patients",
    "marks_a_day",
    "guess_wins",
    "late_guess_wins",
    "informed_guess_wins",
)


def table(option, values, years):
    columns = {}
    for value in values:
        for policy in ("paper", "adaptive"):
            options = ["--policy", policy, option, value, "--seed", str(FIRST_SEED), "--years", str(years), "--json"]
            printed = subprocess.check_output([Path(sys.executable).with_name("retinue"), "simulate", *options])
            columns[f"`{value}`, {policy}"] = json.loads(printed)["figures"]
    print(f"| | {' | '.join(columns)} |\n|---|{'--:|' * len(columns)}")
    for name in SHOWN:
        print(f"| {FIGURE_NAMES[name]} | {' | '.join(str(Figure(**figures[name])) for figures in columns.values())} |")
    print()


if __name__ == "__main__":
    table("--learner", ("spaced", "power-law", "all-or-none"), years=20)
    table("--preset", ("busy", "blocks"), years=6)

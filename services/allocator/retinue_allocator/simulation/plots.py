"""A page of plots of simulated years."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from retinue_allocator.simulation.report import NEVER, Table
from retinue_core.contracts.simulation import Simulated

GOAL_NAMES = {"one_of_each": "One of each", "three_of_each": "Three of each", "goal": "All three goals"}


def plot(report: Simulated, years: Sequence[Table], file: Path) -> None:
    pooled = {name: np.concatenate([year[name] for year in years]) for name in years[0]}
    figure = Figure(figsize=(12, 7), layout="constrained")
    figure.suptitle(
        f"Simulation: {report.rules} rules, {report.learner} learners, {len(pooled['floor'])} made-up residents"
    )
    cases, days, real, spread, skill, guess = figure.subplots(2, 3).flat
    for axes, unit in ((cases, "cases"), (days, "days")):
        lines = {name: pooled[f"{unit}_to_{goal}"] for goal, name in GOAL_NAMES.items()}
        if unit == "cases":
            lines["The floor"] = pooled["floor"]
        end = (pooled["real"] + pooled["virtual"]).max() if unit == "cases" else pooled["days"].max()
        for name, taken in lines.items():
            steps = np.concatenate([[0], np.sort(taken[taken < NEVER]), [end]])
            axes.step(steps, [100 * np.mean(taken <= step) for step in steps], where="post", label=name, alpha=0.8)
        axes.set(xlabel=f"{'Clinic days' if unit == 'days' else 'Cases'}", ylabel="Residents who reached it, %")
        axes.legend(frameon=False)
    real.scatter(pooled["real"], pooled["virtual"], alpha=0.5)
    real.set(xlabel="A resident's real cases", ylabel="Their virtual cases")
    for axes, column, label in (
        (spread, "conditions_in_patients", "Conditions met in a patient"),
        (skill, "skill", "True skill at year's end, %"),
        (guess, "guess", "Guessing what they most lack wins, %"),
    ):
        axes.hist(pooled[column], bins=15)
        axes.set(xlabel=label, ylabel="Residents")
    figure.savefig(file)

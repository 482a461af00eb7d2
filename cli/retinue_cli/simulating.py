"""`retinue simulate`."""

import multiprocessing
import os
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import click

from retinue_allocator.simulation.report import Experiment, Table
from retinue_allocator.simulation.scenario import PRESETS, Mix, make_scenario
from retinue_core.contracts.allocator import Policy
from retinue_core.contracts.simulation import FIGURE_NAMES


def print_simulation(
    rules: str, preset: str, learner: str, mix: Mix, seeds: range, as_json: bool, plots: Path | None
) -> None:
    experiment = Experiment(rules, learner, Policy(daily_cap=PRESETS[preset].daily_cap))
    play, workers = partial(_play, experiment, preset, mix), min(len(seeds), os.cpu_count() or 1)
    if workers == 1:
        years = list(map(play, seeds))
    else:
        with ProcessPoolExecutor(workers, multiprocessing.get_context("spawn")) as pool:
            years = list(pool.map(play, seeds))
    report = experiment.report(years)
    if plots:
        from retinue_allocator.simulation.plots import plot

        plot(report, years, plots)
    if as_json:
        click.echo(report.model_dump_json())
        return
    click.echo(f"{report.note}\n\n{rules} rules, {learner} learners, {report.years} x {report.residents} residents")
    click.echo(f"In brackets: 95% intervals over {'years' if report.years > 1 else 'residents'}.\n")
    for name, figure in report.figures.items():
        click.echo(f"{FIGURE_NAMES[name]:54}{figure}")


def _play(experiment: Experiment, preset: str, mix: Mix, seed: int) -> Table:
    return experiment.play(make_scenario(PRESETS[preset], mix, seed), seed)

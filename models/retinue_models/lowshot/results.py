"""The study's figures, and its tables and plots."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from pydantic import BaseModel
from scipy.stats import rankdata

from retinue_models.arrays import Array

METRICS = {"auc": "AUC", "accuracy": "Accuracy", "f1": "F1"}
RESAMPLES = 300


class Result(BaseModel):
    """Means over the draws. Each 95% interval resamples both the draws and the tested patients."""

    method: str
    shots: int
    draws: int
    tested: int
    auc: float
    auc_interval: tuple[float, float]
    accuracy: float
    accuracy_interval: tuple[float, float]
    f1: float
    f1_interval: tuple[float, float]


def measured(chances: Array, truth: Array) -> Array:
    """The `METRICS`, as means over the rows of `chances`."""
    called, positives = chances >= 0.5, truth.sum()
    auc = (rankdata(chances, axis=1)[:, truth].mean() - (positives + 1) / 2) / (~truth).sum()
    f1 = 2 * (called & truth).sum(axis=1) / (called.sum(axis=1) + positives)
    return np.array([auc, (called == truth).mean(), f1.mean()])


def summarise(method: str, shots: int, chances: Array, truth: Array, patients: Sequence[str]) -> Result:
    random, resampled = np.random.default_rng(0), []
    names, patient_of = np.unique(patients, return_inverse=True)
    for _ in range(RESAMPLES):
        times = np.bincount(random.integers(len(names), size=len(names)), minlength=len(names))
        rows = np.repeat(np.arange(len(truth)), times[patient_of])
        if 0 < truth[rows].sum() < len(rows):
            resampled.append(measured(chances[random.integers(len(chances), size=len(chances))][:, rows], truth[rows]))
    means, intervals = measured(chances, truth).round(4), np.percentile(resampled, (2.5, 97.5), axis=0).T.round(4)
    return Result.model_validate(
        {"method": method, "shots": shots, "draws": len(chances), "tested": len(truth)}
        | dict(zip(METRICS, means.tolist(), strict=True))
        | {f"{name}_interval": interval for name, interval in zip(METRICS, intervals.tolist(), strict=True)}
    )


def tables(results: Sequence[Result]) -> str:
    shots, lines = sorted({one.shots for one in results}), []
    found = {(one.method, one.shots): one for one in results}
    for metric, title in METRICS.items():
        lines += [f"| {title} | {' | '.join(f'N = {count}' for count in shots)} |", "|---" * (1 + len(shots)) + "|"]
        for method in dict.fromkeys(one.method for one in results):
            cells = (found.get((method, count)) for count in shots)
            words = (
                "{:.3f} ({:.2f}-{:.2f})".format(getattr(one, metric), *getattr(one, f"{metric}_interval"))
                if one
                else ""
                for one in cells
            )
            lines.append(f"| `{method}` | {' | '.join(words)} |")
        lines.append("")
    return "\n".join(lines)


def plot(results: Sequence[Result], file: Path) -> None:
    from matplotlib.figure import Figure

    figure, shots = Figure(figsize=(13, 4), layout="constrained"), sorted({one.shots for one in results})
    for axes, (metric, title) in zip(figure.subplots(1, 3), METRICS.items(), strict=True):
        for method in dict.fromkeys(one.method for one in results):
            own = [one for one in results if one.method == method]
            counts, ours = [one.shots for one in own], method == "retinue"
            (line,) = axes.plot(
                counts, [getattr(one, metric) for one in own], "o-", label=method, lw=2.5 if ours else 1, ms=3
            )
            low, high = np.array([getattr(one, f"{metric}_interval") for one in own]).T
            axes.fill_between(counts, low, high, color=line.get_color(), alpha=0.18 if ours else 0.05, lw=0)
        axes.set(xscale="log", xlabel="Photographs a class", title=title)
        axes.set_xticks(shots, map(str, shots))
        axes.minorticks_off()
    figure.legend(*axes.get_legend_handles_labels(), loc="outside right center")
    figure.savefig(file, metadata={"Date": None})

"""The shipped model on the `test` split, as `retinue diagnose` computes it: `python benchmarks/accuracy.py DATA`."""

import json
import subprocess
import sys
from pathlib import Path

import numpy as np
from sklearn.metrics import f1_score, roc_auc_score

from retinue_core.curriculum import CONDITIONS, GRADED
from retinue_core.vocabulary import Level
from retinue_models.training.resident_set import read_split


def main(data: Path) -> None:
    split = read_split(data, "test")
    command = [Path(sys.executable).with_name("retinue"), "diagnose", "--json", *split.files]
    results = [json.loads(line) for line in subprocess.check_output(command).splitlines()]
    predicted = np.array([[code in result.get("conditions", ()) for code in GRADED] for result in results])
    scores = np.array([[result.get("probabilities", {}).get(code, 0) for code in GRADED] for result in results])
    f1, auc = f1_score(split.labels, predicted, average=None), roc_auc_score(split.labels, scores, average=None)

    print("| Condition | Photographs | F1 | AUC |\n|---|--:|--:|--:|")
    for column, code in enumerate(GRADED):
        print(f"| {CONDITIONS[code].name} | {split.labels[:, column].sum()} | {f1[column]:.2f} | {auc[column]:.2f} |")
    print(f"| **Macro average** | | **{f1.mean():.3f}** | **{auc.mean():.3f}** |")
    print(f"\n{sum(result['status'] != 'ok' for result in results)} of {len(results)} got no diagnosis.\n")

    graded = [(result, truth) for result, truth in zip(results, split.labels, strict=True) if truth.any()]
    print("| Level | Share of photographs | First proposal wrong |\n|---|--:|--:|")
    for level in Level:
        wrong = [
            not truth[GRADED.index(result["conditions"][0])]
            for result, truth in graded
            if result.get("difficulty", {}).get("level") == level
        ]
        print(f"| {level.capitalize()} | {len(wrong) / len(graded):.0%} | {np.mean(wrong):.0%} |")


if __name__ == "__main__":
    main(Path(sys.argv[1]))

"""`retinue diagnose`."""

import json
import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import click

from retinue_core.bundle import Bundle
from retinue_core.curriculum import CONDITIONS
from retinue_core.errors import Refusal
from retinue_difficulty.rater import Rater
from retinue_imaging.fundus import WORKING_SIDE, Ungradable, crop_fundus
from retinue_imaging.reading import decode, pictures_in, read_file
from retinue_inference.network import Network
from retinue_models import SHIPPED_BUNDLE


class Diagnoser:
    def __init__(self, threads: int = 0) -> None:
        bundle = Bundle(SHIPPED_BUNDLE)
        self._model = bundle.manifest.version
        self._network, self._rater = Network(bundle, threads), Rater(bundle.manifest, bundle.references)

    def __call__(self, file: Path) -> dict[str, Any]:
        try:
            reading = self._network.read(crop_fundus(decode(read_file(file), WORKING_SIDE), WORKING_SIDE))
        except Refusal as refusal:
            status = "ungradable" if isinstance(refusal, Ungradable) else "refused"
            return {"file": str(file), "status": status, "reason": str(refusal)}
        difficulty = self._rater.rate(reading).difficulties[reading.conditions[0]]
        return {
            "file": str(file),
            "status": "ok",
            "probabilities": {
                code: round(reading.probabilities[code], 5) for code in CONDITIONS if code in reading.probabilities
            },
            "conditions": list(reading.conditions),
            "difficulty": {"value": round(difficulty.value, 4), "level": difficulty.level},
            "model": self._model,
        }


def print_diagnoses(paths: Sequence[Path], as_json: bool) -> bool:
    """False if not one file could be read."""
    files = [file for path in paths for file in (pictures_in(path) if path.is_dir() else [path])]
    if not files:
        raise Refusal("No photographs were found there.")
    # A core for each photograph beats all the cores on each in turn.
    workers = min(len(files), os.cpu_count() or 1, 16)
    diagnose, any_read = Diagnoser(threads=1 if workers > 1 else 0), False
    pool = ThreadPoolExecutor(workers)
    try:
        for result in pool.map(diagnose, files):
            click.echo(json.dumps(result) if as_json else f"{click.format_filename(result['file'])}: {_words(result)}")
            any_read |= result["status"] != "refused"
    finally:
        pool.shutdown(cancel_futures=True)
    return any_read


def _words(result: dict[str, Any]) -> str:
    if result["status"] != "ok":
        return f"{result['status']}. {result['reason']}"
    named = (f"{CONDITIONS[code].name} {result['probabilities'][code]:.0%}" for code in result["conditions"])
    return f"{', '.join(named)}; {result['difficulty']['level']}"

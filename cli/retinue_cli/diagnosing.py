"""`retinue diagnose`."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from retinue_core.bundle import Bundle, differential
from retinue_core.curriculum import CONDITIONS
from retinue_core.errors import Refusal
from retinue_core.events import Reading
from retinue_imaging.fundus import KEPT_SIDE, Ungradable, crop_fundus
from retinue_imaging.layers import heat_layer, laid_over, signs_layer
from retinue_imaging.raster import encode_jpeg
from retinue_imaging.reading import decode, pictures_in, read_file
from retinue_imaging.signs import SignFinder
from retinue_models.cores import on_every_core
from retinue_models.diagnoser import Diagnoser, Infant, adult_fundus


def print_diagnoses(paths: Sequence[Path], bundle: Bundle, as_json: bool, evidence: Path | None, device: str) -> bool:
    """False if not one file could be read."""
    files = [file for path in paths for file in (pictures_in(path) if path.is_dir() else [path])]
    if not files:
        raise Refusal("No photographs were found there.")
    diagnose, finder, any_read = Diagnoser(bundle, len(files), device), SignFinder() if evidence else None, False

    def result(number: int) -> dict[str, Any]:
        file = files[number]
        try:
            rating = diagnose(adult_fundus(file))
        except Refusal as refusal:
            status = "ungradable" if isinstance(refusal, Ungradable) else "refused"
            infant = {"infant": True} if isinstance(refusal, Infant) else {}
            return {"file": str(file), "status": status, "reason": str(refusal), **infant}
        probabilities, conditions = dict(rating.reading.probabilities), list(rating.reading.conditions)
        difficulty = rating.difficulties[conditions[0]]
        found = {
            "file": str(file),
            "status": "ok",
            "probabilities": {code: round(probabilities[code], 5) for code in bundle.manifest.conditions},
            "conditions": conditions,
            "differential": differential(probabilities, conditions),
            "suggestions": list(rating.suggestions),
            "unfamiliar": rating.unfamiliar,
            "difficulty": {"value": round(difficulty.value, 4), "level": difficulty.level},
            "model": bundle.manifest.version,
        }
        if evidence and finder:  # Numbered, since files of two folders may share a name.
            found["evidence"] = _draw(file, rating.reading, finder, evidence / f"{number + 1}-{file.stem}")
        return found

    for line in on_every_core(result, range(len(files))):
        click.echo(json.dumps(line) if as_json else f"{click.format_filename(line['file'])}: {_words(line)}")
        any_read |= line["status"] != "refused"
    return any_read


def _draw(file: Path, reading: Reading, finder: SignFinder, folder: Path) -> dict[str, str]:
    fundus = crop_fundus(decode(read_file(file), KEPT_SIDE), KEPT_SIDE)
    layers = {code: heat_layer(reading.heat_maps[code]) for code in reading.conditions}
    layers["signs"] = signs_layer(finder.outlines(fundus))
    folder.mkdir(parents=True, exist_ok=True)
    for name, layer in layers.items():
        (folder / f"{name}.jpg").write_bytes(encode_jpeg(laid_over(fundus, layer)))
    return {name: str(folder / f"{name}.jpg") for name in layers}


def _words(result: dict[str, Any]) -> str:
    if result["status"] != "ok":
        return f"{'no proposal' if 'infant' in result else result['status']}. {result['reason']}"
    named = (f"{CONDITIONS[code].name} {result['probabilities'][code]:.0%}" for code in result["conditions"])
    notes = [f"perhaps {CONDITIONS[code].in_a_sentence} (learned from few examples)" for code in result["suggestions"]]
    notes += ["unlike anything that the model knows, so do not trust this"] * result["unfamiliar"]
    return "; ".join([", ".join(named), result["difficulty"]["level"], *notes])

"""`retinue rop train`: each reads its photographs, trains, writes its network, and says how it does on unseen ones."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import click
import numpy as np
import torch

from retinue_core.errors import Refusal
from retinue_imaging.pixels import Pixels
from retinue_imaging.reading import pictures_in
from retinue_imaging.rop.landmarks import VIEW_SIDE, Landmark, Sighted
from retinue_imaging.rop.stages import STAGER_SIDE, overlap, staged_boxes
from retinue_imaging.runtime import open_network
from retinue_models.datasets.coco import read_coco
from retinue_models.datasets.infant_set import read_infant_views, view_in
from retinue_models.evaluation.rop import dice
from retinue_models.training.graph import export
from retinue_models.training.rop.cycle_gan import distance, train_cycle_gan
from retinue_models.training.rop.landmarks import is_held_out, train_landmarks
from retinue_models.training.rop.registration import pretrain
from retinue_models.training.rop.stages import train_detector

UNSEEN_ONE_IN = 5
MOST_PHOTOGRAPHS = 2000


def landmarks(
    data: Path, out: Path, steps: int, start: Path | None, only_camera: str | None, adapted_by: Path | None
) -> None:
    _require_folder(out)
    views = read_infant_views(data, "train")
    known = [one for one in views if not is_held_out(one) and only_camera in (None, one.camera)]
    if adapted_by:
        translate = _translator(adapted_by)
        known += [replace(one, fundus=translate(one.fundus)) for one in known]
    out.write_bytes(train_landmarks(known, steps, start))
    network = open_network(out)
    for camera in sorted({one.camera for one in views}):
        unseen = [
            one
            for one in views
            if one.camera == camera and one.masks and (is_held_out(one) or only_camera not in (None, camera))
        ]
        scores = [dice(Sighted.by(network, one.fundus), one.masks) for one in unseen]
        figures = (
            f"{kind} {np.mean(own):.2f} ({len(own)})"
            for kind in Landmark
            if (own := [one[kind] for one in scores if kind in one])
        )
        click.echo(f"Dice on unseen photographs, {camera or 'any camera'}: {', '.join(figures)}")


def registration(folder: Path, out: Path, steps: int) -> None:
    _require_folder(out)
    known, unseen = _split(folder)
    network, before, after = pretrain(known, unseen, steps)
    torch.save(network.backbone.state_dict(), out)
    click.echo(
        f"On {len(unseen)} unseen photographs the shift is off by {after:.1f} pixels, against {before:.1f} untrained."
    )


def camera(source: Path, target: Path, out: Path, steps: int) -> None:
    _require_folder(out)
    (known, unseen), (wanted, unseen_wanted) = _split(source), _split(target)
    out.write_bytes(export(train_cycle_gan(known, wanted, steps), VIEW_SIDE, ["translated"]))
    before, after = (
        distance(some, [*wanted, *unseen_wanted]) for some in (unseen, list(map(_translator(out), unseen)))
    )
    click.echo(
        f"On {len(unseen)} unseen photographs the colours are {after:.1f} grey levels from the target's, "
        f"against {before:.1f} untranslated."
    )


def stages(annotations: Path, out: Path, steps: int, backbone: Path | None, adapted_by: Path | None) -> None:
    _require_folder(out)
    photographs = read_coco(annotations)
    eyes = sorted({one.eye for one in photographs})
    held_out = set(eyes[UNSEEN_ONE_IN - 1 :: UNSEEN_ONE_IN])
    known, unseen = ([one for one in photographs if (one.eye in held_out) is held] for held in (False, True))
    if not any(len(one.stages) for one in known):
        raise Refusal(f"{annotations} has no box to learn from.")
    if adapted_by:
        translate = _translator(adapted_by)
        known += [replace(one, fundus=translate(one.fundus)) for one in known]
    out.write_bytes(export(train_detector(known, steps, backbone), STAGER_SIDE, ["boxes", "scores"]))
    stager, found, right, false = open_network(out), 0, 0, 0
    for one in unseen:
        staged = staged_boxes(stager, one.fundus)
        hits = np.array([[overlap(mine.box, tuple(box)) >= 0.3 for box in one.boxes] for mine in staged], bool).reshape(
            len(staged), len(one.boxes)
        )
        found, false = found + hits.any(axis=0).sum(), false + (~hits.any(axis=1)).sum()
        right += (hits & (np.array([mine.stage for mine in staged])[:, None] == one.stages)).any(axis=0).sum()
    boxes = sum(len(one.boxes) for one in unseen)
    click.echo(
        f"On {len(unseen)} unseen photographs it found {found} of {boxes} lesions, "
        f"{right} with the right stage, and {false} false ones."
    )


def _split(folder: Path) -> tuple[list[Pixels], list[Pixels]]:
    files = pictures_in(folder)
    views = [view_in(file)[0] for file in files[:: -(-len(files) // MOST_PHOTOGRAPHS) or 1]]
    if len(views) < UNSEEN_ONE_IN:
        raise Refusal(f"{folder} needs {UNSEEN_ONE_IN} photographs or more.")
    return [one for row, one in enumerate(views) if row % UNSEEN_ONE_IN], views[::UNSEEN_ONE_IN]


def _translator(file: Path) -> Callable[[Pixels], Pixels]:
    network = open_network(file)
    return lambda fundus: network(fundus)[0]


def _require_folder(out: Path) -> None:
    """Before the training, not after it."""
    if not out.parent.is_dir():
        raise Refusal(f"There is no folder {out.parent}.")

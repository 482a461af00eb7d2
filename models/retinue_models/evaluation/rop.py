"""`retinue rop evaluate`."""

from collections.abc import Mapping
from itertools import combinations
from pathlib import Path, PurePosixPath

import cv2
import numpy as np
from pydantic import BaseModel

from retinue_core.errors import Refusal
from retinue_core.sheets import read_rows
from retinue_imaging.reading import read_file
from retinue_imaging.rop.examination import Examined
from retinue_imaging.rop.landmarks import VIEW_SIDE, Landmark, Sighted, lit_part
from retinue_imaging.rop.registration import join, warped
from retinue_models.arrays import Array
from retinue_models.cores import on_every_core
from retinue_models.datasets.infant_set import InfantView, read_infant_views, view_in
from retinue_models.evaluation.metrics import auc
from retinue_models.evaluation.rop_eyes import EyeFigures, measure_eyes
from retinue_models.evaluation.tortuosity import Agreement, agreement
from retinue_models.examiner import Examiner

ALL = "all"
KNOWN_WARPS = 20


class Mean(BaseModel):
    mean: float
    photographs: int


class Count(BaseModel):
    count: int
    out_of: int


class Drawing(BaseModel):
    dice: dict[Landmark, Mean]
    # Among those with a ridge drawn, those labelled ROP with none drawn, and the normal.
    ridge_found: Count
    ridge_found_in_other_rop: Count
    ridge_in_normal: Count
    rop_auc: float | None


class Joining(BaseModel):
    overlapping_pairs: Count | None
    different_eyes: Count
    known_warps: Count
    # The mean distance, over the overlap, from where a pixel truly went. A view is 640 pixels across.
    median_error: float | None
    worst_error: float | None


class Figures(BaseModel):
    landmarks: dict[str, Drawing] | None = None
    joining: Joining | None = None
    tortuosity: Agreement | None = None
    eyes: EyeFigures | None = None


def evaluate(examiner: Examiner, data: Path | None, eyes: Path | None, tortuosity: Path | None) -> Figures:
    figures = Figures(
        tortuosity=agreement(tortuosity) if tortuosity else None, eyes=measure_eyes(examiner, eyes) if eyes else None
    )
    if data:
        views = read_infant_views(data, "test")
        if not views:
            raise Refusal(f"{data} has no `test` split.")
        seen = list(zip(views, on_every_core(examiner.view, [view.fundus for view in views]), strict=True))
        cameras = [ALL, *sorted({view.camera for view in views} - {""})]
        figures.landmarks = {
            name: _drawing([(view, one.sighted) for view, one in seen if name in (ALL, view.camera)])
            for name in cameras
        }
        figures.joining = _joining(examiner, data, seen)
    return figures


def dice(sighted: Sighted, masks: Mapping[Landmark, Array]) -> dict[Landmark, float]:
    drawn = {
        Landmark.DISC: sighted.disc_mask > 0,
        Landmark.VESSELS: sighted.vessel_mask,
        Landmark.RIDGE: sighted.ridge_mask > 0,
    }
    return {
        kind: float((2 * (drawn[kind] & truth).sum() + 1) / (drawn[kind].sum() + truth.sum() + 1))
        for kind, truth in masks.items()
    }


def _drawing(seen: list[tuple[InfantView, Sighted]]) -> Drawing:
    def found(among: list[Sighted]) -> Count:
        return Count(count=sum(bool(one.ridge_mask.any()) for one in among), out_of=len(among))

    scores = [dice(sighted, view.masks) for view, sighted in seen]
    truth, ridge = (
        np.array(column) for column in zip(*((view.has_rop, one.ridge_score) for view, one in seen), strict=True)
    )
    labelled = np.array([one is not None for one in truth])
    has_both = {True, False} <= set(truth.tolist())
    return Drawing(
        dice={
            kind: Mean(mean=round(float(np.mean(own)), 3), photographs=len(own))
            for kind in Landmark
            if (own := [one[kind] for one in scores if kind in one])
        },
        ridge_found=found([one for view, one in seen if Landmark.RIDGE in view.masks]),
        ridge_found_in_other_rop=found(
            [one for view, one in seen if view.has_rop and Landmark.RIDGE not in view.masks]
        ),
        ridge_in_normal=found([one for view, one in seen if view.has_rop is False]),
        rop_auc=round(float(auc(np.ones((1, labelled.sum())), truth[labelled].astype(bool), ridge[labelled])[0]), 3)
        if has_both
        else None,
    )


def _joining(examiner: Examiner, data: Path, seen: list[tuple[InfantView, Examined]]) -> Joining:
    strangers = [
        (one, other) for (view, one), (other_view, other) in combinations(seen, 2) if view.eye != other_view.eye
    ]
    errors = [
        _error_on_a_known_warp(examiner, one, seed)
        for seed, (_, one) in enumerate(seen[:: max(1, len(seen) // KNOWN_WARPS)])
    ]
    found, overlapping = [error for error in errors if error is not None], None
    if (table := data / "overlaps.csv").exists():
        rows = read_rows(PurePosixPath(table.name), read_file(table), {"a", "b"}.issubset)
        if halves := [row.place for row in rows if not {"a", "b"} <= set(row.cells)]:
            raise Refusal(f"{halves[0]}: a pair needs both 'a' and 'b'.")
        pairs = [(row.cells["a"], row.cells["b"]) for row in rows]
        names = sorted({name for pair in pairs for name in pair})
        views = dict(zip(names, on_every_core(lambda name: examiner.view(view_in(data / name)[0]), names), strict=True))
        overlapping = _joined([(views[one], views[other]) for one, other in pairs])
    return Joining(
        overlapping_pairs=overlapping,
        different_eyes=_joined(strangers),
        known_warps=Count(count=len(found), out_of=len(errors)),
        median_error=round(float(np.median(found)), 2) if found else None,
        worst_error=round(max(found), 2) if found else None,
    )


def _joined(pairs: list[tuple[Examined, Examined]]) -> Count:
    return Count(
        count=sum(on_every_core(lambda pair: join(pair[0].features, pair[1].features) is not None, pairs)),
        out_of=len(pairs),
    )


def _error_on_a_known_warp(examiner: Examiner, view: Examined, seed: int) -> float | None:
    """Turned by up to 20 degrees, scaled and sheared by up to 8%, shifted by up to a quarter, and lit anew."""
    random, pixels, middle = np.random.default_rng(seed), view.sighted.pixels, np.full(2, VIEW_SIDE / 2)
    linear = cv2.getRotationMatrix2D((0, 0), random.uniform(-20, 20), 1)[:, :2] @ (
        np.eye(2) + random.uniform(-0.08, 0.08, (2, 2))
    )
    warp = np.column_stack([linear, middle - linear @ middle + random.uniform(-0.25, 0.25, 2) * VIEW_SIDE])
    moved = cv2.warpAffine(pixels, warp, (VIEW_SIDE, VIEW_SIDE)) * lit_part(pixels)[..., None]
    relit = moved * random.uniform(0.7, 1.1, 3) + random.normal(0, 2, moved.shape) * moved.any(axis=2, keepdims=True)
    joined = join(view.features, examiner.view(relit.clip(0, 255).astype(np.uint8)).features)
    shared = warped(
        np.linalg.inv(np.vstack([warp, (0, 0, 1)])), np.argwhere(moved.any(axis=2))[::97, ::-1].astype(float)
    )
    return float(np.hypot(*(warped(joined.warp, shared) - warped(warp, shared)).T).mean()) if joined else None

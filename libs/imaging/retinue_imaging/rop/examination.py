"""From the views of one eye to its findings and its panorama."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from retinue_core.errors import TooLarge
from retinue_core.rop.findings import Box, Findings, Lesion, Point, View
from retinue_core.vocabulary import Eye
from retinue_imaging.pixels import Pixels
from retinue_imaging.rop.centrelines import spine
from retinue_imaging.rop.fovea import estimate_fovea
from retinue_imaging.rop.landmarks import USUAL_DISC_DIAMETER, VIEW_SIDE, Mask, Sighted, lit_part
from retinue_imaging.rop.panorama import Panorama, as_points
from retinue_imaging.rop.plus import measure_plus
from retinue_imaging.rop.registration import Features, warped
from retinue_imaging.rop.stages import Staged, stage_of, staged_boxes
from retinue_imaging.runtime import Forward

MOST_VIEWS = 40
# Pieces of ridge that lie this near, in pixels, are one lesion.
GAP = 25


@dataclass(frozen=True)
class Examined:
    """All that is worked out of one view alone."""

    sighted: Sighted
    features: Features
    staged: list[Staged]

    @classmethod
    def by(cls, landmarks: Forward, stager: Forward | None, fundus: Pixels) -> "Examined":
        sighted = Sighted.by(landmarks, fundus)
        return cls(sighted, Features.of(sighted), staged_boxes(stager, sighted.pixels) if stager else [])


def check_count(views: int) -> None:
    if views > MOST_VIEWS:
        raise TooLarge(f"{views} views are over the limit of {MOST_VIEWS} for one eye.")


def examine(examined: Mapping[str, Examined], eye: Eye) -> tuple[Findings, Pixels]:
    check_count(len(examined))
    names, views = list(examined), [one.sighted for one in examined.values()]
    panorama = Panorama(views, [one.features for one in examined.values()])
    reference, warp = next(iter(panorama.warps.items()))
    disc = fovea = plus = None
    diameter: float = USUAL_DISC_DIAMETER
    if place := views[reference].disc_place:
        centre, diameter = place
        (disc,) = as_points(warped(warp, np.array([centre])))
        plus = measure_plus(views[reference], centre, diameter, warp)
        vessels = np.max([panorama.laid(row, views[row].vessels) for row in panorama.warps], axis=0)
        flat = views[reference].flat
        green = panorama.laid(reference, (flat[..., 1] - np.float32(128)) * lit_part(flat))
        fovea = estimate_fovea(vessels, green, disc, diameter, eye)
    findings = Findings(
        size=panorama.size,
        views=[
            View(id=name, outline=panorama.outlines.get(row, []), ridge_score=round(view.ridge_score, 4))
            for row, (name, view) in enumerate(zip(names, views, strict=True))
        ],
        disc=disc,
        disc_diameter=round(diameter, 1),
        fovea=fovea,
        lesions=[
            lesion.model_copy(update={"id": f"L{number}"})
            for number, lesion in enumerate(_lesions(names, list(examined.values()), panorama), 1)
        ],
        plus=plus,
    )
    return findings, panorama.blended()


def _lesions(names: Sequence[str], examined: Sequence[Examined], panorama: Panorama) -> Iterator[Lesion]:
    masks = [_lesion_mask(one) for one in examined]

    def lesion(line: list[Point], parts: Mapping[int, Mask]) -> Lesion:
        boxes = {row: box_around(part) for row, part in parts.items() if part.any()}
        stages = [stage_of(examined[row].staged, box) for row, box in boxes.items()]
        chances = [float(examined[row].sighted.ridge[parts[row] > 0].mean()) for row in boxes]
        return Lesion(
            id="",
            line=line,
            confidence=round(max([*chances, *(one.score for one in stages if one)], default=0), 3),
            boxes={names[row]: box for row, box in boxes.items()},
            proposed_stage=max((one.stage for one in stages if one), default=None),
        )

    # A ridge that two views show falls on one place, and so is one piece.
    together = np.max([panorama.laid(row, masks[row]) > 0.5 for row in panorama.warps], axis=0).astype(np.uint8)
    for piece in pieces_of(together):
        flags, size = cv2.WARP_INVERSE_MAP | cv2.INTER_NEAREST, (VIEW_SIDE, VIEW_SIDE)
        back = {row: cv2.warpAffine(piece, warp[:2], size, flags=flags) for row, warp in panorama.warps.items()}
        parts = {row: masks[row] & part.astype(np.uint8) for row, part in back.items()}
        middle = spine(piece)
        line = middle[np.unique(np.linspace(0, len(middle) - 1, 2 + len(middle) // 12).astype(int))]
        yield lesion(as_points(line), parts)
    for row, mask in enumerate(masks):
        if row not in panorama.warps:
            yield from (lesion([], {row: mask & piece}) for piece in pieces_of(mask))


def _lesion_mask(view: Examined) -> Mask:
    """The ridge, and the middle of whatever else the stage detector boxed, such as a detachment."""
    mask = view.sighted.ridge_mask.copy()
    for staged in view.staged:
        left, top, width, height = (np.array(staged.box) * VIEW_SIDE).astype(int).clip(0)
        if not mask[top : top + height, left : left + width].any():
            mask[top + height // 4 : top + 3 * height // 4, left + width // 4 : left + 3 * width // 4] = 1
    return mask


def pieces_of(mask: Mask) -> list[Mask]:
    count, labels = cv2.connectedComponents(cv2.dilate(mask, cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (GAP, GAP))))
    return [(labels == label).astype(np.uint8) for label in range(1, count)]


def box_around(mask: Mask) -> Box:
    left, top, width, height = (round(value / VIEW_SIDE, 4) for value in cv2.boundingRect(mask))
    return left, top, width, height

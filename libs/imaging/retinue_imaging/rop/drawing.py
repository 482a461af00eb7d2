"""The panorama with its evidence drawn on it, as one picture."""

from collections.abc import Sequence

import cv2
import numpy as np

from retinue_core.rop.findings import Findings, Point
from retinue_core.rop.review import Assessment
from retinue_imaging.pixels import Pixels

WHITE, CYAN, GREEN = (255, 255, 255), (0, 229, 255), (124, 255, 80)


def drawn(panorama: Pixels, findings: Findings, found: Assessment) -> Pixels:
    picture = panorama.copy()

    def line(points: Sequence[Point], colour: Sequence[int], width: int) -> None:
        cv2.polylines(picture, [np.round(points).astype(np.int32)], False, colour, width, cv2.LINE_AA)

    def circle(centre: Point, radius: float, colour: Sequence[int]) -> None:
        cv2.circle(picture, (round(centre[0]), round(centre[1])), round(radius), colour, 1, cv2.LINE_AA)

    def label(text: str, at: Point) -> None:
        cv2.putText(picture, text, (round(at[0]), round(at[1])), cv2.FONT_HERSHEY_SIMPLEX, 0.45, WHITE, 1, cv2.LINE_AA)

    vessels = findings.plus.vessels if findings.plus else []
    for vessel in vessels:
        share = np.array([[255 * vessel.share / max(1e-9, *(one.share for one in vessels))]], np.uint8)
        line(vessel.line, cv2.applyColorMap(share, cv2.COLORMAP_TURBO)[0, 0, ::-1].tolist(), 1)
    for lesion in (one for one in found.lesions if one.line):
        line(lesion.line, CYAN, 2)
        label(lesion.id, lesion.line[0])
    for point, size in ((found.disc, 2), (found.fovea, 5)):
        if point:
            circle(point, findings.disc_diameter / size, GREEN)
    if found.disc and found.fovea and found.zone_radii:
        for name, radius in zip(("I", "post. II"), found.zone_radii, strict=True):
            circle(found.disc, radius, WHITE)
            label(name, (found.disc[0] + np.sign(found.fovea[0] - found.disc[0]) * (radius - 35) - 25, found.disc[1]))
    return picture

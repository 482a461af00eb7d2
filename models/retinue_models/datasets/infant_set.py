"""Infants' photographs with their landmarks drawn: a table, and a folder of masks for each landmark."""

from dataclasses import dataclass
from pathlib import Path

from retinue_core.errors import Refusal
from retinue_imaging.fundus import Field, cut_out, find_field
from retinue_imaging.pixels import Pixels
from retinue_imaging.raster import resized
from retinue_imaging.reading import decode, read_file
from retinue_imaging.rop.landmarks import VIEW_SIDE, Landmark
from retinue_models.arrays import Array
from retinue_models.datasets.resident_set import read_listed


@dataclass(frozen=True)
class InfantView:
    file: Path
    eye: str
    camera: str
    # None where the set does not say.
    has_rop: bool | None
    fundus: Pixels
    # Only those that were drawn: any other is unknown, not absent.
    masks: dict[Landmark, Array]


def read_infant_views(folder: Path, split: str) -> list[InfantView]:
    views = []
    for example, cells in read_listed(folder, split):
        label = cells.get("label", "").casefold()
        if label not in ("", "normal", "rop"):
            raise Refusal(f"The label of {example.file.name} must be 'normal', 'rop' or empty.")
        fundus, field = view_in(example.file)
        drawn = {one: folder / one / f"{example.file.stem}.png" for one in Landmark}
        found = {
            one: _cut(decode(read_file(file), 0), field)[..., 0] > 127 for one, file in drawn.items() if file.exists()
        }
        has_rop = label == "rop" if label else True if Landmark.RIDGE in found else None
        views.append(
            InfantView(example.file, example.patient, cells.get("camera", "").casefold(), has_rop, fundus, found)
        )
    return views


def view_in(file: Path) -> tuple[Pixels, Field]:
    """The cropped view, and where it lay in the picture."""
    try:
        pixels = decode(read_file(file), 2 * VIEW_SIDE)
        field = find_field(pixels)
    except Refusal as refusal:
        raise Refusal(f"{file}: {refusal}") from None
    return _cut(pixels, field), field


def _cut(pixels: Pixels, field: Field) -> Pixels:
    return resized(cut_out(pixels, field, VIEW_SIDE), VIEW_SIDE, VIEW_SIDE)

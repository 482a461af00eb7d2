"""Lesions boxed and staged, in COCO's format."""

import re
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from pydantic import BaseModel, PositiveFloat, ValidationError

from retinue_core.errors import Refusal
from retinue_imaging.pixels import Pixels
from retinue_imaging.reading import read_file
from retinue_models.arrays import Array
from retinue_models.datasets.infant_set import view_in

ROMAN = {"i": 1, "ii": 2, "iii": 3, "iv": 4, "v": 5}


class _Image(BaseModel):
    id: int | str
    file_name: str
    width: PositiveFloat
    height: PositiveFloat
    # Not COCO's own. The views of one eye are held out together.
    eye: int | str | None = None


class _Annotation(BaseModel):
    image_id: int | str
    category_id: int
    bbox: tuple[float, float, PositiveFloat, PositiveFloat]


class _Category(BaseModel):
    id: int
    name: str


class _Coco(BaseModel):
    images: list[_Image]
    annotations: list[_Annotation]
    categories: list[_Category]


@dataclass(frozen=True)
class Boxed:
    eye: str
    fundus: Pixels
    # Left, top, width and height, in shares of the cropped fundus.
    boxes: Array
    stages: Array


def read_coco(file: Path) -> list[Boxed]:
    try:
        coco = _Coco.model_validate_json(read_file(file))
    except ValidationError as error:
        fault = error.errors()[0]
        raise Refusal(f"{file} is not in COCO's format: {'.'.join(map(str, fault['loc']))}: {fault['msg']}") from None
    names, annotations, boxed = {one.id: one.name for one in coco.categories}, defaultdict(list), []
    for one in coco.annotations:
        annotations[one.image_id].append(one)
    for image in coco.images:
        own, beside = annotations[image.id], file.parent / image.file_name
        fundus, field = view_in(beside if beside.exists() else file.parent / "images" / image.file_name)
        shares = np.array([one.bbox for one in own]).reshape(-1, 2, 2) / (image.width, image.height)
        boxes = (shares - [field.centre - field.radii, (0, 0)]) / (2 * field.radii)
        stages = np.array([_stage(names.get(one.category_id, "")) for one in own], np.int64)
        boxed.append(Boxed(str(image.eye or image.id), fundus, boxes.reshape(-1, 4), stages))
    return boxed


def _stage(name: str) -> int:
    if named := re.search(r"(?<!\d)([1-5])(?!\d)|(?<![a-z])(iv|v|i{1,3})(?![a-z])", name.lower()):
        return int(named[1]) if named[1] else ROMAN[named[2]]
    raise Refusal(f"The category '{name}' names no stage. Name them 'stage 1' to 'stage 5'.")

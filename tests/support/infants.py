"""Infants' photographs, from the training split."""

import json

import cv2
import numpy as np

from retinue_imaging.rop.examination import box_around, pieces_of
from retinue_imaging.rop.landmarks import VIEW_SIDE, Landmark
from tests.support.photographs import read_table


def infants(data):
    return [
        row | {"path": data / "infant" / row["file"]}
        for row in read_table(data / "infant/labels.csv")
        if row["split"] == "train"
    ]


def with_a_ridge(data):
    return [row["path"] for row in infants(data) if "ridge" in row["masks"]]


def overlapping(data):
    """Pairs of views of one eye, those that lie furthest apart first."""
    pairs = sorted(read_table(data / "infant/overlaps.csv"), key=lambda pair: -int(pair["centre_shift_px"]))
    return [(data / "infant" / pair["a"], data / "infant" / pair["b"]) for pair in pairs]


def ridges_as_coco(views, folder):
    """The set has no stages, so each ridge is boxed as stage 2."""
    images, annotations = [], []
    for number, view in enumerate(one for one in views if Landmark.RIDGE in one.masks or one.has_rop is False):
        cv2.imwrite(str(folder / f"{number}.jpg"), view.fundus[..., ::-1])
        images.append(
            {"id": number, "file_name": f"{number}.jpg", "width": VIEW_SIDE, "height": VIEW_SIDE, "eye": view.eye}
        )
        ridge = view.masks.get(Landmark.RIDGE, np.zeros((VIEW_SIDE, VIEW_SIDE))).astype(np.uint8)
        boxes = ([share * VIEW_SIDE for share in box_around(piece)] for piece in pieces_of(ridge))
        annotations += [{"image_id": number, "category_id": 2, "bbox": box} for box in boxes]
    coco = {"images": images, "annotations": annotations, "categories": [{"id": 2, "name": "stage 2"}]}
    (folder / "ridges.json").write_text(json.dumps(coco))
    return folder / "ridges.json"

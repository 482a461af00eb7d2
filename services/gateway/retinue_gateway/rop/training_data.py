"""The stages that doctors have set, as a COCO set for `retinue rop train stages`."""

import json
from typing import IO, Any
from zipfile import ZipFile

from sqlalchemy import select

from retinue_core.errors import Conflict
from retinue_core.objects import fundus_key
from retinue_core.rop.findings import Findings
from retinue_core.rop.review import Review
from retinue_gateway.clinic import Clinic
from retinue_gateway.tables import InfantEye, LibraryCase
from retinue_imaging.raster import decode_raster, encode_jpeg, resized
from retinue_imaging.rop.landmarks import VIEW_SIDE


def write_coco(clinic: Clinic, file: IO[bytes]) -> None:
    """Of visits in the library only, since that is where consent is recorded."""
    shelved = select(InfantEye).join(LibraryCase, LibraryCase.source_case_id == InfantEye.case_id)
    with clinic.database.reading() as session:
        eyes = session.scalars(
            shelved.where(~LibraryCase.withdrawn, InfantEye.review.is_not(None)).order_by(InfantEye.case_id)
        )
        reviewed = [
            (one.case_id, Findings.model_validate(one.findings), Review.model_validate(one.review)) for one in eyes
        ]
    images: list[dict[str, Any]] = []
    annotations: list[dict[str, Any]] = []
    with ZipFile(file, "w") as archive:
        for number, (_, findings, review) in enumerate(reviewed, 1):
            lesions = [one for one in findings.lesions if one.id not in review.rejected]
            # A view with an unstaged lesion, or one drawn on the panorama, would teach that it is not there.
            for view in findings.views if not any(one.stage != 0 for one in review.drawn) else ():
                shown = [one for one in lesions if view.id in one.boxes]
                content = clinic.objects.find(fundus_key(view.id))
                if (
                    content is None
                    or any(one.id not in review.stages for one in shown)
                    or not (lesions or review.no_rop)
                ):
                    continue
                name = f"images/{len(images) + 1}.jpg"
                archive.writestr(name, encode_jpeg(resized(decode_raster(content, VIEW_SIDE), VIEW_SIDE, VIEW_SIDE)))
                images.append(
                    {"id": len(images) + 1, "file_name": name, "width": VIEW_SIDE, "height": VIEW_SIDE, "eye": number}
                )
                for one in (one for one in shown if review.stages[one.id]):
                    box = [round(share * VIEW_SIDE, 1) for share in one.boxes[view.id]]
                    place = {"image_id": len(images), "bbox": box, "area": round(box[2] * box[3]), "iscrowd": 0}
                    annotations.append({"id": len(annotations) + 1, "category_id": review.stages[one.id], **place})
        categories = [{"id": stage, "name": f"stage {stage}"} for stage in range(1, 6)]
        archive.writestr(
            "annotations.json", json.dumps({"images": images, "annotations": annotations, "categories": categories})
        )
    if not images:
        raise Conflict("There is nothing to export. Stage an eye's lesions, and approve its visit for the library.")

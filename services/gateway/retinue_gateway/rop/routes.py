"""An infant's eyes, for the doctor who reviews them."""

import io

from fastapi import APIRouter, Response

from retinue_core.vocabulary import Eye
from retinue_gateway.access import Director, Teacher
from retinue_gateway.clinic import TheClinic
from retinue_gateway.pictures import Jpeg, TheWidth, jpeg
from retinue_gateway.rop import eyes
from retinue_gateway.rop.eyes import EyeView
from retinue_gateway.rop.training_data import write_coco
from retinue_gateway.spreadsheets import attachment

router = APIRouter(prefix="/api/v1", tags=["Retinopathy of prematurity"])


@router.get("/cases/{case_id}/rop/{eye}")
def get_eye(caller: Teacher, case_id: str, eye: Eye, clinic: TheClinic) -> EyeView:
    """What was found, the doctor's review, and the zone, stage, plus and severity that follow."""
    return eyes.get_eye(clinic, case_id, eye)


@router.put("/cases/{case_id}/rop/{eye}")
def review_eye(caller: Teacher, case_id: str, eye: Eye, body: eyes.SignedReview, clinic: TheClinic) -> EyeView:
    """Move the disc or the fovea, stage, reject or draw lesions, and grade plus."""
    eyes.review_eye(clinic, caller.username, case_id, eye, body)
    return eyes.get_eye(clinic, case_id, eye)


@router.post("/cases/{case_id}/rop/{eye}/restart")
def assess_again(caller: Teacher, case_id: str, eye: Eye, body: eyes.Revised, clinic: TheClinic) -> EyeView:
    """Clear the review, and take in any views that came after it."""
    eyes.assess_again(clinic, caller.username, case_id, eye, body)
    return eyes.get_eye(clinic, case_id, eye)


@router.get("/cases/{case_id}/rop/{eye}/panorama", response_class=Jpeg)
def get_panorama(caller: Teacher, case_id: str, eye: Eye, width: TheWidth, clinic: TheClinic) -> Response:
    return jpeg(eyes.panorama(clinic, case_id, eye), width)


@router.get("/cases/{case_id}/rop/{eye}/history")
def get_history(caller: Teacher, case_id: str, eye: Eye, clinic: TheClinic) -> eyes.EyeHistory:
    """The same eye at the patient's other visits."""
    return eyes.history(clinic, case_id, eye)


@router.get("/rop/training-data.zip", response_class=Response)
def export_training_data(caller: Director, clinic: TheClinic) -> Response:
    """Staged lesions of visits in the library, as COCO boxes with their photographs."""
    write_coco(clinic, file := io.BytesIO())
    clinic.audit_now(caller.username, "exported staged lesions")
    return Response(file.getvalue(), media_type="application/zip", headers=attachment("staged-lesions.zip"))

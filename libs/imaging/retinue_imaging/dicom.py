"""DICOM instances: whose they are, whether they are photographs, and their pixels."""

import io
import logging
import re
import warnings
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import date
from typing import Any

import imagecodecs
import numpy as np
from numpy.typing import NDArray
from pydicom import Dataset, dcmread, uid
from pydicom.encaps import get_frame
from pydicom.filereader import read_dataset, read_preamble
from pydicom.pixels import apply_color_lut, convert_color_space, pixel_array
from pydicom.valuerep import DA

from retinue_core.errors import Refusal
from retinue_core.vocabulary import Eye
from retinue_imaging.fundus import NotAFundus, Ungradable
from retinue_imaging.pixels import (
    MAX_FILE_BYTES,
    NotAPhotograph,
    Pixels,
    Unreadable,
    UnsupportedEncoding,
    check_bytes,
    check_pixels,
)
from retinue_imaging.raster import decode_raster

# pydicom quotes the values that it finds odd, and they may identify a patient.
warnings.filterwarnings("ignore", module=r"pydicom\.")
logging.getLogger("pydicom").disabled = True
logging.getLogger("pydicom").setLevel(logging.CRITICAL)

FUNDUS_CLASSES = {
    uid.OphthalmicPhotography8BitImageStorage,
    uid.OphthalmicPhotography16BitImageStorage,
    uid.WideFieldOphthalmicPhotographyStereographicProjectionImageStorage,
    uid.WideFieldOphthalmicPhotography3DCoordinatesImageStorage,
}
# Older cameras use these, but so do screenshots of reports: only the pixels can tell.
GENERIC_CLASSES = {
    uid.SecondaryCaptureImageStorage,
    uid.MultiFrameTrueColorSecondaryCaptureImageStorage,
    uid.VLPhotographicImageStorage,
}
PHOTOGRAPH_MODALITIES = {"", "OP", "XC", "OT", "SC"}
# PS3.16 CID 4202, in SNOMED CT and in the older SNOMED RT codes.
OTHER_DEVICES = {
    **dict.fromkeys(("397247004", "A-2B201"), "slit lamp"),
    **dict.fromkeys(("409903006", "R-1021B"), "external camera"),
    **dict.fromkeys(("409899004", "R-1021C"), "specular microscope"),
    **dict.fromkeys(("392012008", "A-00FBE"), "OCT scanner"),
}
CAMERA_TAGS = ("Manufacturer", "ManufacturerModelName", "StationName")
# PS3.5 Table 6.2-1, AS. Not an age of zero, which cameras write when they do not know.
UNDER_A_YEAR = re.compile(r"(?!000)([0-2]\d\dD|3[0-5]\dD|0[0-4]\dW|05[01]W|00\dM|01[01]M)")


@dataclass(frozen=True, repr=False)
class Identity:
    """Who and when a photograph is of. It has no repr, so that it cannot slip into a log."""

    patient_id: str = ""
    issuer: str = ""
    patient_name: str = ""
    study_uid: str = ""
    instance_uid: str = ""
    day: date | None = None
    eye: Eye = Eye.UNKNOWN
    born_on: date | None = None
    age_under_a_year: bool = False
    camera: str = ""
    site: str = ""

    def is_an_infants(self, today: date | None) -> bool:
        """Not when born on the very day: that is what a camera writes if nobody typed the date."""
        day = self.day or today
        days_old = (day - self.born_on).days if day and self.born_on else 0
        return self.age_under_a_year or 0 < days_old < 365


def is_dicom(content: bytes) -> bool:
    # pydicom leaves the preamble off a data set that was built in memory.
    return content[128:132] == b"DICM" or (content[:2] == b"\x02\0" and content[4:6] in (b"UL", b"OB", b"UI"))


@contextmanager
def _reading(part: str) -> Iterator[None]:
    try:
        yield
    except Refusal:
        raise
    except Exception as error:  # pydicom parses lazily and raises many kinds on damaged input.
        raise Unreadable(f"The DICOM instance's {part} is truncated or damaged.") from error


class Instance:
    """A Part 10 file. The first megabyte is enough to name it and to tell that it is not a photograph."""

    def __init__(self, content: bytes) -> None:
        if not is_dicom(content):
            raise Unreadable("The file is not a DICOM Part 10 instance.")
        self._file, self._modality = io.BytesIO(content), ""
        with _reading("file meta information"):
            read_preamble(self._file, force=True)
            meta = read_dataset(self._file, False, True, stop_when=lambda tag, vr, length: tag.group != 2)
            self._syntax = uid.UID(meta.TransferSyntaxUID)
            self.sop_class = uid.UID(str(meta.get("MediaStorageSOPClassUID") or ""))
            self.sop_instance = str(meta.get("MediaStorageSOPInstanceUID") or "")

    def worth_a_retake(self, fault: Ungradable) -> bool:
        """Whether pixels that show no usable fundus are a failed photograph, and not a report or a thumbnail."""
        return self.sop_class in FUNDUS_CLASSES or (self._modality == "OP" and not isinstance(fault, NotAFundus))

    def photograph_header(self) -> Identity:
        """Raises `NotAPhotograph` for all else that a PACS forwards."""
        if self.sop_class:
            self._require_photograph_class()
        with _reading("header"):
            header = self._dataset(stop_before_pixels=True)
            self.sop_class = uid.UID(str(header.get("SOPClassUID") or self.sop_class))
            self.sop_instance = _text(header, "SOPInstanceUID") or self.sop_instance
            if not (self.sop_class and self.sop_instance):
                raise Unreadable("The DICOM instance has no SOP Class UID or no SOP Instance UID.")
            self._require_photograph_class()
            _require_colour_photograph(header)
            self._modality = _text(header, "Modality").upper()
            name = header.get("PatientName")
            side = _text(header, "ImageLaterality") or _text(header, "Laterality")
            return Identity(
                patient_id=_text(header, "PatientID"),
                issuer=_text(header, "IssuerOfPatientID"),
                patient_name=" ".join(filter(None, (name.given_name, name.family_name))) if name else "",
                study_uid=_text(header, "StudyInstanceUID"),
                instance_uid=self.sop_instance,
                day=_day(header, "StudyDate", "AcquisitionDateTime", "AcquisitionDate", "ContentDate"),
                eye={"L": Eye.LEFT, "R": Eye.RIGHT}.get(side.upper(), Eye.UNKNOWN),
                born_on=_day(header, "PatientBirthDate"),
                age_under_a_year=bool(UNDER_A_YEAR.fullmatch(_text(header, "PatientAge"))),
                camera=" ".join(filter(None, (_text(header, keyword) for keyword in CAMERA_TAGS))),
                site=_text(header, "InstitutionName"),
            )

    def pixels(self, side: int) -> Pixels:
        """The first frame as RGB."""
        with _reading("pixel data"):
            dataset = self._dataset(stop_before_pixels=False)
            check_pixels(dataset.Columns, dataset.Rows)
            colours = dataset.PhotometricInterpretation
            if self._syntax in uid.UncompressedTransferSyntaxes or self._syntax == uid.RLELossless:
                samples = pixel_array(dataset, index=0)
            else:
                frame = get_frame(dataset.PixelData, 0, number_of_frames=int(dataset.get("NumberOfFrames") or 1))
                # A marker in the stream outranks the tag, which cameras often leave at RGB.
                marked = b"JFIF" in frame[:64] or b"Adobe" in frame[:64]
                if self._syntax == uid.JPEGBaseline8Bit and (marked or colours != "RGB"):
                    return decode_raster(frame, side)
                samples = self._decompressed(frame, dataset)
            if colours == "PALETTE COLOR":
                samples = apply_color_lut(samples, dataset)[..., :3]
                bits = 8 * samples.itemsize
            else:
                bits = dataset.BitsStored
            return np.asarray(samples >> max(bits - 8, 0), np.uint8)

    def _decompressed(self, frame: bytes, dataset: Dataset) -> NDArray[Any]:
        # Decoding into a buffer of the declared size refuses a stream that would unpack to more.
        shape = (dataset.Rows, dataset.Columns, 3)[: 3 if dataset.SamplesPerPixel > 1 else 2]
        samples = np.empty(shape, np.uint8 if dataset.BitsStored <= 8 else np.uint16)
        if self._syntax in uid.JPEGTransferSyntaxes:
            if not frame.rstrip(b"\0\xff").endswith(b"\xff\xd9"):  # libjpeg would fill the rest with grey.
                raise ValueError("no end-of-image marker")
            space = "RGB" if dataset.SamplesPerPixel > 1 else None
            imagecodecs.jpeg8_decode(frame, colorspace=space, outcolorspace=space, out=samples)
        elif self._syntax in uid.JPEGLSTransferSyntaxes:
            samples = imagecodecs.jpegls_decode(frame, out=samples)
        elif self._syntax in uid.JPEG2000TransferSyntaxes:
            imagecodecs.jpeg2k_decode(frame, out=samples)
        else:
            raise UnsupportedEncoding("The transfer syntax is not supported. Send JPEG, JPEG 2000 or uncompressed.")
        if dataset.PhotometricInterpretation.startswith("YBR_FULL"):
            return convert_color_space(samples, "YBR_FULL", "RGB")
        return samples

    def _dataset(self, *, stop_before_pixels: bool) -> Dataset:
        content = self._file.getvalue()
        if self._syntax == uid.DeflatedExplicitVRLittleEndian:  # pydicom would inflate without a limit.
            deflated = content[self._file.tell() :]
            check_bytes(len(zlib.decompressobj(-zlib.MAX_WBITS).decompress(deflated, MAX_FILE_BYTES + 1)))
        return dcmread(io.BytesIO(content), stop_before_pixels=stop_before_pixels, force=True)

    def _require_photograph_class(self) -> None:
        if self.sop_class not in FUNDUS_CLASSES | GENERIC_CLASSES:
            kind = self.sop_class.name if self.sop_class.keyword else "A private SOP class"
            raise NotAPhotograph(f"{kind} is not a fundus photograph.")


def _require_colour_photograph(header: Dataset) -> None:
    if _text(header, "Modality").upper() not in PHOTOGRAPH_MODALITIES:
        raise NotAPhotograph("The instance's Modality is not a fundus photograph's.")
    if _text(header, "PhotometricInterpretation").startswith("MONOCHROME"):
        raise NotAPhotograph("A monochrome image (angiogram, red-free, OCT localiser) is not a colour photograph.")
    for device in header.get("AcquisitionDeviceTypeCodeSequence") or ():
        if name := OTHER_DEVICES.get(_text(device, "CodeValue")):
            raise NotAPhotograph(f"An image from this kind of device ({name}) is not a fundus photograph.")


def _text(header: Dataset, keyword: str) -> str:
    return str(header.get(keyword) or "").strip()


def _day(header: Dataset, *keywords: str) -> date | None:
    for keyword in keywords:
        digits = "".join(filter(str.isdigit, _text(header, keyword)))[:8]
        with suppress(ValueError):
            if day := DA(digits):
                return date(day.year, day.month, day.day)
    return None

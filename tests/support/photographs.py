"""Test pictures, made from the demo's public-domain photograph."""

import csv
import io
from functools import cache
from importlib.resources import files

import numpy as np
from PIL import Image
from pydicom import Dataset, FileMetaDataset, uid
from pydicom.encaps import encapsulate


@cache
def normal_eye(side=400):
    original = files("retinue_cli.demo").joinpath("normal-left-eye.jpg").read_bytes()
    return Image.open(io.BytesIO(original)).resize((side, side), Image.Resampling.LANCZOS)


def saved(picture, kind="JPEG", **options):
    file = io.BytesIO()
    picture.save(file, kind, **options)
    return file.getvalue()


def photograph(number=0):
    """A different file for each number."""
    return saved(normal_eye().rotate(number % 360), quality=90, comment=str(number))


def black():
    return saved(Image.new("RGB", (400, 300)))


def letter():
    page = np.full((600, 420, 3), 255, np.uint8)
    page[60:400:20, 40:380] = 30
    return saved(Image.fromarray(page))


def pixels_of(content):
    return np.asarray(Image.open(io.BytesIO(content)).convert("RGB"))


def instance(jpeg=None, **tags):
    """An Ophthalmic Photography instance, as a camera writes it."""
    jpeg = jpeg or photograph()
    dataset = Dataset()
    dataset.file_meta = FileMetaDataset()
    dataset.file_meta.TransferSyntaxUID = uid.JPEGBaseline8Bit
    dataset.Columns, dataset.Rows = Image.open(io.BytesIO(jpeg)).size
    dataset.add_new("PixelData", "OB", encapsulate([jpeg]))
    usual = {
        "SpecificCharacterSet": "ISO_IR 192",
        "SOPClassUID": uid.OphthalmicPhotography8BitImageStorage,
        "SOPInstanceUID": uid.generate_uid(),
        "StudyInstanceUID": uid.generate_uid(),
        "SeriesInstanceUID": uid.generate_uid(),
        "Modality": "OP",
        "PatientID": "P-1",
        "PatientName": "Patient^Test",
        "ImageLaterality": "L",
        "SamplesPerPixel": 3,
        "PhotometricInterpretation": "YBR_FULL_422",
        "PlanarConfiguration": 0,
        "BitsAllocated": 8,
        "BitsStored": 8,
        "HighBit": 7,
        "PixelRepresentation": 0,
    }
    dataset.update(usual | tags)
    return dataset


def part10(dataset):
    file = io.BytesIO()
    dataset.save_as(file, enforce_file_format=True)
    return file.getvalue()


def related(*parts, root="application/dicom"):
    """A STOW-RS body and its header. A part is a data set, bytes, or its headers and bytes."""
    body = b""
    for part in parts:
        headers, content = part if isinstance(part, tuple) else (f"Content-Type: {root}", part)
        content = part10(content) if isinstance(content, Dataset) else content
        body += b"--frontier\r\n" + headers.encode() + b"\r\n\r\n" + content + b"\r\n"
    return body + b"--frontier--", {"Content-Type": f'multipart/related; type="{root}"; boundary=frontier'}


def split_of(folder, split, table="labels.csv"):
    return [row | {"path": folder / row["file"]} for row in read_table(folder / table) if row["split"] == split]


def read_table(file):
    with file.open(newline="", encoding="utf-8") as table:
        return list(csv.DictReader(table))

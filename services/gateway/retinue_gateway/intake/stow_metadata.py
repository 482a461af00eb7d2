"""STOW-RS requests that send metadata and bulk data apart (PS3.18 section 10.5.1.4), joined into Part 10 files."""

import io
import json
from collections.abc import Iterator, Mapping
from typing import Any
from xml.etree.ElementTree import Element

from defusedxml.ElementTree import fromstring
from PIL import Image
from pydicom import Dataset, FileMetaDataset, uid
from pydicom.encaps import encapsulate

from retinue_core.errors import Refusal, TooLarge
from retinue_gateway.intake.multipart import Part, parsed_header
from retinue_imaging.pixels import Unreadable, UnsupportedEncoding, check_bytes
from retinue_imaging.raster import decode_raster

JSON, XML = "application/dicom+json", "application/dicom+xml"
MAX_METADATA_BYTES = 16 * 2**20
PIXEL_DATA = "7FE00010"
# The default for each media type (PS3.18 Table 8.7.3-5).
SYNTAXES = {
    "application/octet-stream": uid.ExplicitVRLittleEndian,
    "image/jpeg": uid.JPEGBaseline8Bit,
    "image/jls": uid.JPEGLSLossless,
    "image/jp2": uid.JPEG2000Lossless,
    "image/jphc": uid.HTJ2KLossless,
    "image/dicom-rle": uid.RLELossless,
}

Attributes = dict[str, Any]


def read_metadata(part: Part) -> list[Attributes]:
    """In the DICOM JSON model, whichever way it was written."""
    if part.size > MAX_METADATA_BYTES:
        raise TooLarge(f"The metadata is over the limit of {MAX_METADATA_BYTES // 2**20} MiB.")
    try:
        if part.media_type == XML:
            return [_from_xml(fromstring(part.read()))]
        document = json.loads(part.read())
        return [dict(instance) for instance in (document if isinstance(document, list) else [document])]
    except (ValueError, TypeError, KeyError, SyntaxError, RecursionError) as error:
        raise Unreadable("The metadata is not well-formed DICOM JSON or XML.") from error


def assemble(attributes: Attributes, bulk_data: Mapping[str, Part]) -> bytes:
    try:
        # Of the bulk data, only the pixels matter here.
        dataset = Dataset.from_json({k: v for k, v in attributes.items() if k >= "0008"}, lambda *_: None)
        syntax = uid.ExplicitVRLittleEndian
        if part := bulk_data.get(attributes.get(PIXEL_DATA, {}).get("BulkDataURI", "")):
            syntax = _attach_pixels(dataset, part)
        dataset.file_meta = FileMetaDataset()
        dataset.file_meta.TransferSyntaxUID = syntax
        dataset.SpecificCharacterSet = "ISO_IR 192"
        file = io.BytesIO()
        dataset.save_as(file, enforce_file_format=True)
    except Refusal:
        raise
    except Exception as error:  # pydicom raises many kinds on values that do not fit their VR.
        raise Unreadable("The metadata does not make a DICOM instance.") from error
    return file.getvalue()


def first_value(attributes: Attributes, tag: str) -> str:
    match attributes.get(tag):
        case {"Value": [str(value), *_]}:
            return value
    return ""


def _attach_pixels(dataset: Dataset, part: Part) -> uid.UID:
    check_bytes(part.size)
    content = part.read()
    if part.media_type == "image/png":  # No transfer syntax holds PNG.
        dataset.set_pixel_data(decode_raster(content, side=1), "RGB", 8, generate_instance_uid=False)
        return uid.ExplicitVRLittleEndian
    stated = parsed_header(part.headers.get("content-type", "")).get_param("transfer-syntax")
    syntax = uid.UID(stated) if isinstance(stated, str) else SYNTAXES.get(part.media_type)
    if syntax is None or not syntax.is_transfer_syntax:
        raise UnsupportedEncoding("The bulk data's media type is not supported.")
    if part.media_type == "image/jpeg" and not dataset.get("Rows"):
        # The server derives the image's description when the sender leaves it out.
        with Image.open(io.BytesIO(content), formats=["JPEG"]) as picture:
            dataset.Columns, dataset.Rows = picture.size
            dataset.PhotometricInterpretation = "MONOCHROME2" if picture.mode == "L" else "YBR_FULL_422"
    dataset.add_new("PixelData", "OB", encapsulate([content]) if syntax.is_encapsulated else content)
    return syntax


def _from_xml(node: Element) -> Attributes:
    """The Native DICOM Model of PS3.19."""
    attributes: Attributes = {}
    for attribute in node.findall("{*}DicomAttribute"):
        entry: dict[str, Any] = {"vr": attribute.attrib["vr"], "Value": list(_xml_values(attribute))}
        if (bulk := attribute.find("{*}BulkData")) is not None:
            entry = {"vr": entry["vr"], "BulkDataURI": bulk.get("uri", "")}
        elif inline := attribute.findtext("{*}InlineBinary"):
            entry = {"vr": entry["vr"], "InlineBinary": inline}
        attributes[attribute.attrib["tag"].upper()] = entry
    return attributes


def _xml_values(attribute: Element) -> Iterator[Any]:
    yield from (value.text for value in attribute.findall("{*}Value"))
    yield from (_from_xml(item) for item in attribute.findall("{*}Item"))
    for name in attribute.findall("{*}PersonName/{*}Alphabetic"):
        yield {"Alphabetic": "^".join(name.findtext(f"{{*}}{part}", "") for part in ("FamilyName", "GivenName"))}

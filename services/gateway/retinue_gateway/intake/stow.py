"""STOW-RS: the Store transaction of PS3.18 section 10.5."""

import json
from typing import Any
from xml.etree.ElementTree import Element, SubElement, tostring

from anyio import to_thread
from fastapi import Request, Response

from retinue_core.errors import Malformed, NotAcceptable, Refusal, TooLarge, UnsupportedMedia
from retinue_gateway.clinic import Clinic
from retinue_gateway.intake.multipart import MAX_PARTS, Part, Upload, parsed_header
from retinue_gateway.intake.receiving import DECODERS, Outcome, Receipt, WrongStudy, receive
from retinue_gateway.intake.stow_metadata import JSON, XML, Attributes, assemble, first_value, read_metadata
from retinue_imaging.pixels import UnsupportedEncoding

DICOM = "application/dicom"
# PS3.18 Annex I.
ELEMENTS_DISCARDED = 0xB006
CANNOT_UNDERSTAND = 0xC000
FAILURE_REASONS: dict[type[Any], int] = {TooLarge: 0xA700, UnsupportedEncoding: 0xC122, WrongStudy: 0xC409}
_REPLY_TYPES = {JSON: JSON, XML: XML, "application/json": JSON, "application/*": JSON, "*/*": JSON}


async def store(request: Request, clinic: Clinic, actor: str, study: str | None) -> Response:
    reply_type = _negotiate(request.headers.get("Accept") or JSON)
    content_type = parsed_header(request.headers.get("Content-Type", ""))
    root_type = str(content_type.get_param("type", DICOM)).lower()
    if content_type.get_content_type() != "multipart/related" or root_type not in (DICOM, JSON, XML):
        raise UnsupportedMedia(f'Send multipart/related with type="{DICOM}", "{JSON}" or "{XML}".')

    def take_file(part: Part) -> Receipt:
        return receive(clinic, actor, part.read(), part.size, None, study)

    with Upload(request, clinic.settings.data_dir) as upload:
        if root_type == DICOM:
            receipts = [await to_thread.run_sync(take_file, part, limiter=DECODERS) async for part in upload.parts()]
        else:
            parts = [part async for part in upload.parts()]
            receipts = await to_thread.run_sync(_take_metadata, clinic, actor, parts, study, limiter=DECODERS)
    if not receipts:
        raise Malformed("The request holds no instances.")
    return _reply(receipts, reply_type)


def _take_metadata(clinic: Clinic, actor: str, parts: list[Part], study: str | None) -> list[Receipt]:
    bulk_data = {part.headers["content-location"]: part for part in parts if "content-location" in part.headers}

    def take(attributes: Attributes) -> Receipt:
        try:
            content = assemble(attributes, bulk_data)
        except Refusal as refusal:
            receipt = Receipt.of(refusal)
            receipt.sop_class = first_value(attributes, "00080016")
            receipt.sop_instance = first_value(attributes, "00080018")
            return receipt
        return receive(clinic, actor, content, len(content), None, study)

    receipts: list[Receipt] = []
    for part in parts:
        try:
            instances = read_metadata(part) if part.media_type in (JSON, XML) else []
        except Refusal as refusal:
            receipts.append(Receipt.of(refusal))
            continue
        if len(receipts) + len(instances) > MAX_PARTS:
            raise TooLarge(f"The request is over the limit of {MAX_PARTS} instances.")
        receipts += map(take, instances)
    return receipts


def _negotiate(accept: str) -> str:
    offers = []
    for offer in map(parsed_header, accept.split(",")):
        try:
            weight = float(str(offer.get_param("q", "1")))
        except ValueError as error:
            raise Malformed("The Accept header has a weight that is not a number.") from error
        if weight > 0 and offer.get_content_type() in _REPLY_TYPES:
            offers.append((weight, _REPLY_TYPES[offer.get_content_type()]))
    if not offers:
        raise NotAcceptable(f"The reply is {JSON} or {XML}.")
    return max(offers, key=lambda offer: offer[0])[1]


def _reply(receipts: list[Receipt], media_type: str) -> Response:
    """The Store Instances Response Module. What is not a photograph counts as taken, or a PACS would retry for ever."""
    sequences: dict[str, list[Attributes]] = {}
    warned = False
    for receipt in receipts:
        item: Attributes = {}
        if receipt.sop_instance:
            item = {"00081150": _value("UI", receipt.sop_class), "00081155": _value("UI", receipt.sop_instance)}
        if receipt.outcome is Outcome.REFUSED:
            item["00081197"] = _value("US", FAILURE_REASONS.get(type(receipt.refusal), CANNOT_UNDERSTAND))
            tag = "00081198" if receipt.sop_instance else "0008119A"
        else:
            item["00081190"] = {"vr": "UR"}  # Retrieve URL: required, and empty when nothing can be retrieved.
            if receipt.outcome is Outcome.DISCARDED:
                item["00081196"], warned = _value("US", ELEMENTS_DISCARDED), True
            tag = "00081199"
        sequences.setdefault(tag, []).append(item)

    module = {"00081190": {"vr": "UR"}} | {tag: _value("SQ", *sequences[tag]) for tag in sorted(sequences)}
    status = 409 if "00081199" not in sequences else 202 if warned or len(sequences) > 1 else 200
    if media_type == JSON:
        response = Response(json.dumps(module), status, media_type=JSON)
    else:
        root = Element("NativeDicomModel", xmlns="http://dicom.nema.org/PS3.19/models/NativeDICOM")
        response = Response(tostring(_to_xml(root, module), "utf-8", xml_declaration=True), status, media_type=XML)
    # The module has codes only, so the words go where PS3.18 section 8.5 puts them.
    for reason in sorted({receipt.reason for receipt in receipts if receipt.reason})[:10]:
        response.headers.append("Warning", f'299 retinue "{reason}"')
    return response


def _value(vr: str, *values: object) -> Attributes:
    return {"vr": vr, "Value": list(values)}


def _to_xml(parent: Element, attributes: Attributes) -> Element:
    for tag, attribute in attributes.items():
        node = SubElement(parent, "DicomAttribute", {"tag": tag, "vr": attribute["vr"]})
        for number, value in enumerate(attribute.get("Value", ()), 1):
            if attribute["vr"] == "SQ":
                _to_xml(SubElement(node, "Item", number=str(number)), value)
            else:
                SubElement(node, "Value", number=str(number)).text = "".join(filter(str.isprintable, str(value)))
    return parent

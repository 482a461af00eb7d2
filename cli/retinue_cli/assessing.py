"""`retinue rop assess`."""

import json
from collections.abc import Sequence
from pathlib import Path

import click
from pydantic import ValidationError

from retinue_core.errors import Refusal
from retinue_core.rop.findings import Findings
from retinue_core.rop.review import Assessment, Review, assess
from retinue_core.vocabulary import Eye
from retinue_imaging.raster import encode_jpeg
from retinue_imaging.reading import pictures_in, read_file
from retinue_imaging.rop.drawing import drawn
from retinue_models.examiner import Examiner


def print_assessment(
    examiner: Examiner,
    paths: Sequence[Path],
    eye: Eye,
    review_file: Path | None,
    panorama: Path | None,
    *,
    as_json: bool,
) -> None:
    try:
        review = Review.model_validate_json(read_file(review_file)) if review_file else Review()
    except ValidationError as error:
        fault = error.errors()[0]
        raise Refusal(f"{review_file} is not a review: {'.'.join(map(str, fault['loc']))}: {fault['msg']}") from None
    if panorama and not panorama.parent.is_dir():
        raise Refusal(f"There is no folder {panorama.parent} for the panorama.")
    files = [file for path in paths for file in (pictures_in(path) if path.is_dir() else [path])]
    findings, picture, left_out = examiner(files, eye)
    assessment = assess(findings, review)
    if panorama:
        panorama.write_bytes(encode_jpeg(drawn(picture, findings, assessment)))
    if as_json:
        views = [
            {"file": view.id, "joined": bool(view.outline), "ridge_score": view.ridge_score} for view in findings.views
        ]
        measured = findings.plus and findings.plus.model_dump(exclude={"vessels"})
        more = {
            "plus_measurement": measured,
            "views": views,
            "left_out": left_out,
            "disc_diameter": findings.disc_diameter,
        }
        click.echo(json.dumps(assessment.model_dump(mode="json") | more))
    else:
        click.echo(
            "\n".join(
                [
                    *_words(findings, assessment),
                    *(f"Left out {click.format_filename(name)}: {why}" for name, why in left_out.items()),
                ]
            )
        )


def _words(findings: Findings, found: Assessment) -> list[str]:
    apart = [click.format_filename(view.id) for view in findings.views if not view.outline]
    lines = [f"Views: {len(findings.views) - len(apart)} joined" + (f"; apart: {', '.join(apart)}" if apart else "")]
    for one in found.lesions:
        lines.append(
            f"Lesion {one.id}: zone {one.zone}"
            + (f", at {', '.join(map(str, one.clock_hours))} o'clock" if one.clock_hours else "")
        )
    if not found.lesions:
        lines.append("No ridge was found, which does not rule out ROP.")
    measured = f"index {findings.plus.index}" if findings.plus else "too few vessels to measure"
    lines += [f"Zone: {found.zone}", f"Stage: {found.stage}", f"Plus: {found.plus} ({measured})"]
    lines.append(
        f"Severity: {found.severity} (ETROP: {', or '.join(found.possible.possible_types)})" + ". URGENT" * found.urgent
    )
    return lines

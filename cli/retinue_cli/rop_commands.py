"""The commands for retinopathy of prematurity."""

from pathlib import Path

import click

from retinue_cli.options import EXISTING_FILE, EXISTING_FOLDER, read_settings, require_train_extra
from retinue_core.vocabulary import Eye

OUT_FILE = click.Path(dir_okay=False, path_type=Path)
stager_option = click.option("--stager", type=EXISTING_FILE, help="A stage detector.  [env: RETINUE_ROP_STAGER]")
out_option = click.option("--out", type=OUT_FILE, required=True)


@click.group()
def rop() -> None:
    """Retinopathy of prematurity."""


@rop.command()
@click.argument("paths", nargs=-1, required=True, type=click.Path(path_type=Path))
@click.option(
    "--eye", type=click.Choice([eye.value for eye in Eye]), default="unknown", help="Tells which side the fovea is on."
)
@click.option("--review", type=EXISTING_FILE, help="The doctor's stages, plus grade and corrections, as JSON.")
@click.option("--panorama", type=OUT_FILE, help="Write it here as a JPEG, with zones, lesions and vessels.")
@stager_option
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
def assess(
    paths: tuple[Path, ...], eye: str, review: Path | None, panorama: Path | None, stager: Path | None, as_json: bool
) -> None:
    """Lesions, zone, stage, plus and severity, from the views of one eye. Needs no server."""
    from retinue_cli.assessing import print_assessment
    from retinue_models.examiner import Examiner

    settings = read_settings()
    print_assessment(
        Examiner(stager or settings.rop_stager, settings.device), paths, Eye(eye), review, panorama, as_json=as_json
    )


@rop.command()
@click.argument("data", required=False, type=EXISTING_FOLDER)
@click.option(
    "--eyes", type=EXISTING_FILE, help="A table of files with each eye's stage, zone and plus: the paper's metrics."
)
@click.option("--tortuosity", type=EXISTING_FILE, help="A table of centrelines with clinicians' ranks.")
@click.option("--landmarks", type=EXISTING_FILE, help="Another network to measure.  [default: the shipped one]")
@stager_option
def evaluate(
    data: Path | None, eyes: Path | None, tortuosity: Path | None, landmarks: Path | None, stager: Path | None
) -> None:
    """Measure landmarks and joining on the `test` split of DATA, and whatever else is given. Prints JSON."""
    from retinue_models.evaluation import rop as measuring
    from retinue_models.examiner import Examiner

    if not (data or eyes or tortuosity):
        raise click.UsageError("Give DATA, --eyes or --tortuosity.")
    settings = read_settings()
    examiner = Examiner(stager or settings.rop_stager, settings.device, landmarks)
    click.echo(measuring.evaluate(examiner, data, eyes, tortuosity).model_dump_json(indent=2, exclude_none=True))


@rop.group()
def train() -> None:
    """Train the networks. Needs the `train` extra."""
    require_train_extra()


@train.command()
@click.argument("data", type=EXISTING_FOLDER)
@out_option
@click.option("--steps", type=click.IntRange(1), default=6000, show_default=True)
@click.option("--from", "start", type=EXISTING_FILE, help="Carry on from this network.")
@click.option("--only-camera", help="Leave the other cameras out.")
@click.option(
    "--adapted-by", type=EXISTING_FILE, help="Also learn from copies that this camera network has translated."
)
def landmarks(
    data: Path, out: Path, steps: int, start: Path | None, only_camera: str | None, adapted_by: Path | None
) -> None:
    """The network that draws the disc, the vessels and the ridge."""
    from retinue_models.training.rop import commands

    commands.landmarks(data, out, steps, start, only_camera, adapted_by)


@train.command()
@click.argument("photographs", type=EXISTING_FOLDER)
@out_option
@click.option("--steps", type=click.IntRange(1), default=5000, show_default=True)
def registration(photographs: Path, out: Path, steps: int) -> None:
    """Pre-train the detector's ResNet-50 on unlabelled photographs, by having it register two views."""
    from retinue_models.training.rop import commands

    commands.registration(photographs, out, steps)


@train.command()
@click.argument("source", type=EXISTING_FOLDER)
@click.argument("target", type=EXISTING_FOLDER)
@out_option
@click.option("--steps", type=click.IntRange(1), default=5000, show_default=True)
def camera(source: Path, target: Path, out: Path, steps: int) -> None:
    """A CycleGAN that makes SOURCE's photographs look like TARGET's."""
    from retinue_models.training.rop import commands

    commands.camera(source, target, out, steps)


@train.command()
@click.argument("annotations", type=EXISTING_FILE)
@out_option
@click.option("--steps", type=click.IntRange(1), default=5000, show_default=True)
@click.option("--backbone", type=EXISTING_FILE, help="From `registration`.  [default: ImageNet's]")
@click.option(
    "--adapted-by", type=EXISTING_FILE, help="Also learn from copies that this camera network has translated."
)
def stages(annotations: Path, out: Path, steps: int, backbone: Path | None, adapted_by: Path | None) -> None:
    """The paper's stage detector, a RetinaNet on ResNet-50, from boxes in COCO's format."""
    from retinue_models.training.rop import commands

    commands.stages(annotations, out, steps, backbone, adapted_by)

"""What the commands share. Imports wait until a command runs, so that `--help` is quick."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from retinue_core.errors import Refusal

if TYPE_CHECKING:
    from retinue_core.bundle import Bundle
    from retinue_core.promotions import Promotions
    from retinue_core.settings import Settings
    from retinue_gateway.clinic import Clinic

FOLDER = click.Path(file_okay=False, path_type=Path)
EXISTING_FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)
data_dir_option = click.option(
    "--data-dir", type=FOLDER, help="Where the installation is kept.  [env: RETINUE_DATA_DIR]"
)
model_option = click.option("--model", type=EXISTING_FOLDER, help="A model bundle.  [default: the shipped one]")


def open_settings(data_dir: Path | None) -> "Settings":
    from pydantic import ValidationError

    from retinue_core.settings import Settings

    try:
        settings = Settings(data_dir=data_dir) if data_dir else Settings()
    except ValidationError as error:
        faults = (f"RETINUE_{str(fault['loc'][0]).upper()}: {fault['msg']}" for fault in error.errors())
        raise Refusal("; ".join(faults)) from None
    settings.data_dir.mkdir(parents=True, exist_ok=True)
    return settings


def open_clinic(data_dir: Path | None) -> "Clinic":
    from retinue_core.clock import Clock
    from retinue_gateway.clinic import Clinic

    settings = open_settings(data_dir)
    return Clinic(settings, Clock(settings.time_zone))


def open_bundle(folder: Path | None) -> "Bundle":
    from retinue_core.bundle import Bundle
    from retinue_models import SHIPPED_BUNDLE

    return Bundle(folder or SHIPPED_BUNDLE)


def open_models(settings: "Settings") -> "Promotions":
    from retinue_core.promotions import Promotions
    from retinue_models import SHIPPED_BUNDLE

    return Promotions(settings.data_dir, SHIPPED_BUNDLE)

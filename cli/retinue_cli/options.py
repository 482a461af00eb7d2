"""What the commands share. Imports wait until a command runs, so that `--help` is quick."""

import json
import os
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

import click

from retinue_core.errors import Refusal

if TYPE_CHECKING:
    from retinue_core.bundle import Bundle
    from retinue_core.promotions import Promotions
    from retinue_core.settings import Settings
    from retinue_gateway.clinic import Clinic

CLUSTER_FILE = "cluster.json"
SERVICES = ("gateway", "inference", "difficulty", "allocator", "portfolio")
FOLDER = click.Path(file_okay=False, path_type=Path)
EXISTING_FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)
EXISTING_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
data_dir_option = click.option(
    "--data-dir", type=FOLDER, help="Where the installation is kept.  [env: RETINUE_DATA_DIR]"
)
port_option = click.option("--port", type=click.IntRange(0, 65535), default=8000, show_default=True)
host_option = click.option(
    "--host", default="127.0.0.1", show_default=True, help="Off loopback, TLS or a proxy must be set."
)
model_option = click.option("--model", type=EXISTING_FOLDER, help="A model bundle.  [default: the shipped one]")


def require_train_extra() -> None:
    if not all(map(find_spec, ("torch", "timm", "onnxscript", "sklearn", "transformers"))):
        raise Refusal('This needs the `train` extra. In a clone, run: pip install ".[train]"')


def read_settings(data_dir: Path | None = None) -> "Settings":
    from pydantic import ValidationError

    from retinue_core.settings import Settings, usual_data_dir

    # What `retinue cluster` left there, so that the other commands reach its servers.
    if (servers := (data_dir or Path(os.environ.get("RETINUE_DATA_DIR") or usual_data_dir())) / CLUSTER_FILE).exists():
        os.environ.update(json.loads(servers.read_bytes()) | os.environ)
    try:
        return Settings(data_dir=data_dir) if data_dir else Settings()
    except ValidationError as error:
        faults = (f"RETINUE_{str(fault['loc'][0]).upper()}: {fault['msg']}" for fault in error.errors())
        raise Refusal("; ".join(faults)) from None


def open_settings(data_dir: Path | None) -> "Settings":
    settings = read_settings(data_dir)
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

    return Promotions(settings, SHIPPED_BUNDLE)

"""`retinue doctor`: tries each thing that an installation depends on, and says what to do about any that fails."""

import shutil
import ssl
from collections.abc import Callable, Iterator
from contextlib import closing
from datetime import UTC, datetime
from functools import partial
from importlib.resources import files

import anyio
from sqlalchemy import func, select

from retinue_cli.databases import open_database
from retinue_cli.installation import INTERNAL
from retinue_cli.options import SERVICES, open_models
from retinue_core.calls import Peer
from retinue_core.columns import new_id
from retinue_core.contracts.operations import ServiceStatus
from retinue_core.errors import Refusal
from retinue_core.objects import Objects
from retinue_core.outbox import failed_events
from retinue_core.settings import Settings
from retinue_gateway.accounts.oidc import Provider
from retinue_imaging.fundus import WORKING_SIDE, crop_fundus
from retinue_imaging.reading import decode
from retinue_inference.network import Network
from retinue_inference.service import runtime_of

LEAST_FREE_BYTES, LEAST_DAYS_OF_CERTIFICATE = 2**29, 14

Check = Callable[[], str]


def examine(settings: Settings) -> Iterator[tuple[str, bool, str]]:
    """What was checked, whether it is well, and what was found."""
    for name, check, advice in _checks(settings):
        try:
            yield name, True, check()
        except Refusal as refusal:
            yield name, False, f"{refusal} {advice}"
        except Exception as error:  # Whatever a driver raises is the finding.
            yield name, False, f"{(str(error).splitlines() or [type(error).__name__])[0][:200]} {advice}"


def _checks(settings: Settings) -> Iterator[tuple[str, Check, str]]:
    yield "disk", partial(_disk, settings), "Free some, or move RETINUE_DATA_DIR."
    for name in SERVICES:
        yield (
            f"{name} database",
            partial(_database, settings, name),
            "See the runbook's part on databases and parked events.",
        )
    yield (
        "photograph store",
        partial(_objects, settings),
        "Check RETINUE_S3_BUCKET and the AWS_* variables, or the folder's owner.",
    )
    yield "model", partial(_model, settings), "Check RETINUE_TRITON_URL and Triton's log, or RETINUE_DEVICE."
    if settings.nats_urls:
        yield (
            "NATS",
            partial(anyio.run, _nats, settings),
            "Check RETINUE_NATS_URLS and the password, and that JetStream is on.",
        )
        for name in INTERNAL:
            yield f"{name} service", partial(_peer, settings, name), "Check that it runs, and its log."
    if settings.oidc_issuer:
        yield (
            "sign-in provider",
            lambda: str(Provider(settings).metadata["issuer"]),
            "Check RETINUE_OIDC_ISSUER and SSL_CERT_FILE.",
        )
    if settings.tls_certificate:
        yield "certificate", partial(_certificate, settings), "Renew it."


def _disk(settings: Settings) -> str:
    free = shutil.disk_usage(settings.data_dir).free
    if free < LEAST_FREE_BYTES:
        raise Refusal(f"Only {free // 2**20} MiB are free.")
    return f"{free / 2**30:.0f} GiB free"


def _database(settings: Settings, name: str) -> str:
    with closing(open_database(settings, name)) as database, database.reading() as session:
        if parked := session.scalar(select(func.count()).where(failed_events.c.retry_at.is_(None))):
            raise Refusal(f"{parked} events are parked.")
        return f"{database.engine.dialect.name}, up to date"


def _objects(settings: Settings) -> str:
    store, key = Objects(settings), f"doctor-{new_id()}"
    store.put(key, b"probe")
    try:
        store.get(key)
        if store.has_versions(key):
            raise Refusal("The bucket keeps versions, so an erased photograph would stay in it. Turn versioning off.")
    finally:
        store.delete(key)
    # S3 calls a missing key forbidden, to one who may not list the bucket.
    store.find(key)
    return "written, read and deleted"


def _model(settings: Settings) -> str:
    bundle, sample = (
        open_models(settings).current(),
        files("retinue_cli.demo").joinpath("normal-left-eye.jpg").read_bytes(),
    )
    Network(bundle, runtime_of(settings)).read(crop_fundus(decode(sample, WORKING_SIDE), WORKING_SIDE))
    return f"{bundle.manifest.version} read a photograph on {'Triton' if settings.triton_url else settings.device}"


async def _nats(settings: Settings) -> str:
    from retinue_core.jetstream import STREAM, connect

    client = await connect(settings, max_reconnect_attempts=1, allow_reconnect=False)
    try:
        return f"{(await client.jetstream().stream_info(STREAM)).state.messages} events in flight"
    finally:
        await client.close()


def _peer(settings: Settings, name: str) -> str:
    token = settings.service_token.get_secret_value() if settings.service_token else "none"
    status = Peer.over_http(name, getattr(settings, f"{name}_url"), token).get(ServiceStatus, "/status")
    return f"{status.unsent} events to send, {status.retrying} retrying"


def _certificate(settings: Settings) -> str:
    from cryptography.x509 import load_pem_x509_certificate

    assert settings.tls_certificate
    ssl.create_default_context(ssl.Purpose.CLIENT_AUTH).load_cert_chain(settings.tls_certificate, settings.tls_key)
    days = (
        load_pem_x509_certificate(settings.tls_certificate.read_bytes()).not_valid_after_utc - datetime.now(UTC)
    ).days
    if days < LEAST_DAYS_OF_CERTIFICATE:
        raise Refusal(f"It has {max(days, 0)} days left.")
    return f"{days} days left"

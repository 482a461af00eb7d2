"""Puts an installation, or one service of a cluster, on a socket."""

import ctypes
import gc
import logging
import platform
import signal
import socket
import ssl
from contextlib import ExitStack, suppress
from functools import partial
from ipaddress import ip_address
from types import FrameType

import click
import uvicorn
from prometheus_client import REGISTRY, start_http_server
from starlette.types import ASGIApp

from retinue_cli.installation import Installation, embedded, replica
from retinue_cli.observing import observed
from retinue_core.calls import TokenRequired
from retinue_core.errors import Refusal
from retinue_core.relay import Relay
from retinue_core.service import Service
from retinue_core.settings import Settings
from retinue_core.vocabulary import Role
from retinue_gateway.accounts import people
from retinue_gateway.library.views import WHERE_TO_GET_A_SET, counts
from retinue_gateway.operations.health import ClinicCollector, services

log = logging.getLogger(__name__)

M_ARENA_MAX, M_MMAP_THRESHOLD = -8, -3


def run_server(settings: Settings, host: str, port: int) -> None:
    _give_memory_back()
    with bind(settings, host, port) as listener, embedded(settings) as installation:
        lines = [f"Its data is in {settings.data_dir}"]
        if all(person.machine for person in people.everyone(installation.clinic, Role.ADMINISTRATOR)):
            command = f'retinue account create NAME --role administrator --data-dir "{settings.data_dir}"'
            lines.append(f"Make the first administrator with: {command}")
        if not counts(installation.clinic):
            lines.append(WHERE_TO_GET_A_SET)
        serve(installation, listener, lines)


def run_replica(name: str, settings: Settings, host: str, port: int) -> None:
    _give_memory_back()
    with (
        observed(f"retinue-{name}", settings),
        bind(settings, host, port, public=name == "gateway", shared=True) as listener,
        replica(name, settings) as (service, bus),
    ):
        _run(service, bus, settings, listener, None)


def serve(installation: Installation, listener: socket.socket, greeting: list[str]) -> None:
    with observed("retinue", installation.clinic.settings):
        _run(installation.services["gateway"], installation.bus, installation.clinic.settings, listener, greeting)


def bind(settings: Settings, host: str, port: int, *, public: bool = True, shared: bool = False) -> socket.socket:
    """Before anything slow, so that a port in use is reported at once. Replicas on one machine share theirs."""
    try:
        family, kind, protocol, _, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
        if public and not (ip_address(address[0]).is_loopback or settings.tls_certificate or settings.trusted_proxies):
            raise Refusal(
                "Off loopback, patients' data must travel encrypted. Set RETINUE_TLS_CERTIFICATE and RETINUE_TLS_KEY, "
                "or name the proxy that ends TLS in RETINUE_TRUSTED_PROXIES."
            )
        listener = socket.socket(family, kind, protocol)
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEPORT if shared else socket.SO_REUSEADDR, 1)
        listener.bind(address)
    except OSError as error:
        raise Refusal(
            f"Cannot listen on {host}, port {port}: {error.strerror}. Try another --port or --host."
        ) from None
    return listener


def _give_memory_back() -> None:
    """Left to itself, glibc keeps each thread's freed pictures, some hundreds of megabytes in all."""
    if platform.libc_ver()[0] == "glibc":
        for option, value in ((M_ARENA_MAX, 2), (M_MMAP_THRESHOLD, 2**21)):
            ctypes.CDLL(None).mallopt(option, value)


def _run(service: Service, bus: Relay, settings: Settings, listener: socket.socket, greeting: list[str] | None) -> None:
    state, public = service.app.state, service.name == "gateway"
    app: ASGIApp = service.app
    if settings.service_token and not public:
        app = TokenRequired(app, settings.service_token.get_secret_value())
    config = uvicorn.Config(
        app,
        log_config=None,
        access_log=False,  # A STOW-RS path may hold a study's UID.
        server_header=False,
        ws="none",
        ssl_certfile=settings.tls_certificate if public else None,
        ssl_keyfile=settings.tls_key if public else None,
        forwarded_allow_ips=list(settings.trusted_proxies),
        timeout_keep_alive=75,
        timeout_graceful_shutdown=20,
    )
    try:
        config.load()
    except ssl.SSLError as error:
        raise Refusal("RETINUE_TLS_CERTIFICATE and RETINUE_TLS_KEY are not a PEM certificate and its key.") from error
    host, port = listener.getsockname()[:2]
    address = f"{'https' if config.is_ssl else 'http'}://{f'[{host}]' if ':' in host else host}:{port}"

    class Server(uvicorn.Server):
        async def startup(self, sockets: list[socket.socket] | None = None) -> None:
            await super().startup(sockets)
            gc.freeze()  # Or each full collection walks all that was imported, and holds a page up for 200 ms.
            if greeting is None or settings.log_format == "json":
                log.info("The %s is at %s", service.name, address)
            else:
                click.echo("\n".join([f"Retinue is at {address}", *greeting]))

        def handle_exit(self, sig: int, frame: FrameType | None) -> None:
            state.stopping = True  # Ends the pages' event streams, which would hold the shutdown up.
            super().handle_exit(sig, frame)

    # uvicorn raises the signal again once it has stopped; as an interrupt, it lets the bus and the demo tidy up.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt), bus.running(), ExitStack() as stack:
        if settings.metrics_port:
            if public:
                REGISTRY.register(ClinicCollector(state.clinic, partial(services, service, state.clinic, state.peers)))
            start_http_server(settings.metrics_port, host)
        if public and settings.dicom_port:
            from retinue_gateway.intake.c_store import receiving_dicom

            stack.enter_context(receiving_dicom(state.clinic, host))
        Server(config).run([listener])

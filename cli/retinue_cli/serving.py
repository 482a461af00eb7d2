"""Puts an installation on a socket."""

import logging
import signal
import socket
import ssl
from contextlib import suppress
from ipaddress import ip_address
from types import FrameType

import click
import uvicorn

from retinue_cli.installation import Installation, embedded
from retinue_core.errors import Refusal
from retinue_core.settings import Settings
from retinue_core.vocabulary import Role
from retinue_gateway.accounts import people
from retinue_gateway.library.views import WHERE_TO_GET_A_SET, counts


def run_server(settings: Settings, host: str, port: int) -> None:
    with bind(settings, host, port) as listener, embedded(settings) as installation:
        lines = [f"Its data is in {settings.data_dir}"]
        if not any(person.password_hash for person in people.everyone(installation.clinic, Role.ADMINISTRATOR)):
            command = f'retinue account create NAME --role administrator --data-dir "{settings.data_dir}"'
            lines.append(f"Make the first administrator with: {command}")
        if not counts(installation.clinic):
            lines.append(WHERE_TO_GET_A_SET)
        serve(installation, listener, lines)


def bind(settings: Settings, host: str, port: int) -> socket.socket:
    """Before anything slow, so that a port in use is reported at once."""
    try:
        family, kind, protocol, _, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
        if not (ip_address(address[0]).is_loopback or settings.tls_certificate or settings.trusted_proxies):
            raise Refusal(
                "Off loopback, patients' data must travel encrypted. Set RETINUE_TLS_CERTIFICATE and RETINUE_TLS_KEY, "
                "or name the proxy that ends TLS in RETINUE_TRUSTED_PROXIES."
            )
        listener = socket.socket(family, kind, protocol)
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        listener.bind(address)
    except OSError as error:
        raise Refusal(
            f"Cannot listen on {host}, port {port}: {error.strerror}. Try another --port or --host."
        ) from None
    return listener


def serve(installation: Installation, listener: socket.socket, greeting: list[str]) -> None:
    settings, app = installation.clinic.settings, installation.services["gateway"].app
    logging.basicConfig(level=logging.WARNING, format="%(asctime)s %(levelname)s %(name)s: %(message)s")
    config = uvicorn.Config(
        app,
        log_config=None,
        access_log=False,  # A STOW-RS path may hold a study's UID.
        server_header=False,
        ws="none",
        ssl_certfile=settings.tls_certificate,
        ssl_keyfile=settings.tls_key,
        forwarded_allow_ips=list(settings.trusted_proxies),
        timeout_keep_alive=75,
        timeout_graceful_shutdown=10,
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
            click.echo("\n".join([f"Retinue is at {address}", *greeting]))

        def handle_exit(self, sig: int, frame: FrameType | None) -> None:
            app.state.stopping = True  # Ends the pages' event streams, which would hold the shutdown up.
            super().handle_exit(sig, frame)

    # uvicorn raises the signal again once it has stopped; as an interrupt, it lets the bus and the demo tidy up.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt), installation.bus.running():
        Server(config).run([listener])

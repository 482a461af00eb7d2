"""C-STORE and C-ECHO, for cameras and archives that have no DICOMweb."""

import logging
import socket
import ssl
from collections.abc import Iterator
from contextlib import contextmanager
from ipaddress import ip_address, ip_network
from socketserver import BaseServer
from threading import Thread
from typing import Any
from weakref import WeakKeyDictionary

from pydicom import Dataset
from pynetdicom import AE, ALL_TRANSFER_SYNTAXES, AllStoragePresentationContexts, _config, evt
from pynetdicom.association import Association
from pynetdicom.sop_class import Verification  # type: ignore[attr-defined]
from pynetdicom.transport import ThreadedAssociationServer

from retinue_core.errors import Refusal
from retinue_core.service import OUTAGES
from retinue_core.tracing import span
from retinue_gateway.clinic import Clinic
from retinue_gateway.intake.receiving import Outcome, receive
from retinue_gateway.intake.stow import CANNOT_UNDERSTAND, ELEMENTS_DISCARDED, FAILURE_REASONS

log = logging.getLogger(__name__)

SUCCESS, OUT_OF_RESOURCES = 0, 0xA700
# An instance is held in memory. Up to this size one that is no photograph is still acknowledged.
MAX_INSTANCE_BYTES = 2**29
MAX_ASSOCIATIONS, MAX_PDU_BYTES = 6, 2**20
# PS3.8 table 9-21: permanent, by the service user, calling AE title not recognised.
UNKNOWN_CALLER = 1, 1, 3

# Its log would name patients.
_config.LOG_HANDLER_LEVEL = "none"
logging.getLogger("pynetdicom").setLevel(logging.CRITICAL)


class Receiver:
    def __init__(self, clinic: Clinic) -> None:
        self._clinic, self._received = clinic, WeakKeyDictionary[Association, int]()
        try:
            pairs = [sender.rpartition("@") for sender in clinic.settings.dicom_senders]
            self._senders = [(title.strip(), ip_network(network, strict=False)) for title, _, network in pairs]
        except ValueError:
            self._senders = []
        if not self._senders or not all(title for title, _ in self._senders):
            raise Refusal(
                "With RETINUE_DICOM_PORT, list who may send in RETINUE_DICOM_SENDERS, such as CAMERA1@10.1.2.0/24."
            )

    def admit(self, event: evt.Event) -> None:
        caller = event.assoc.requestor
        assert caller.primitive
        title, address = caller.primitive.calling_ae_title.strip(), ip_address(caller.address)
        address = getattr(address, "ipv4_mapped", None) or address
        if not any(title == allowed and address in network for allowed, network in self._senders):
            log.warning("Refused the DICOM sender %r at %s, which RETINUE_DICOM_SENDERS does not list", title, address)
            event.assoc.acse.send_reject(*UNKNOWN_CALLER)
            event.assoc.kill()

    def count(self, event: evt.Event) -> None:
        self._received[event.assoc] = self._received.get(event.assoc, 0) + len(event.data)
        if self._received[event.assoc] > MAX_INSTANCE_BYTES:
            event.assoc.dul.socket.close()  # type: ignore[union-attr]

    def store(self, event: evt.Event) -> Dataset:
        self._received[event.assoc], status, content = 0, Dataset(), event.encoded_dataset()
        try:
            with span("C-STORE"):
                receipt = receive(
                    self._clinic, f"dicom:{event.assoc.requestor.ae_title.lower()}", content, len(content), None
                )
        except OUTAGES:
            status.Status, status.ErrorComment = OUT_OF_RESOURCES, "A server is down. Send it again later."
            return status
        self._clinic.announce_change()
        status.Status = ELEMENTS_DISCARDED if receipt.outcome is Outcome.DISCARDED else SUCCESS
        if receipt.refusal:
            status.Status = FAILURE_REASONS.get(type(receipt.refusal), CANNOT_UNDERSTAND)
        if status.Status and receipt.reason:
            status.ErrorComment = receipt.reason.encode("ascii", "replace").decode()[:64]
        return status


class SharedPort(ThreadedAssociationServer):
    """For replicas on one machine."""

    def server_bind(self) -> None:
        assert self.socket
        self.socket.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEPORT, 1)
        super().server_bind()


@contextmanager
def receiving_dicom(clinic: Clinic, host: str) -> Iterator[None]:
    settings = clinic.settings
    assert settings.dicom_port
    receiver, entity = Receiver(clinic), AE(settings.dicom_title)
    entity.require_called_aet, entity.maximum_associations, entity.maximum_pdu_size = (
        True,
        MAX_ASSOCIATIONS,
        MAX_PDU_BYTES,
    )
    entity.add_supported_context(Verification)
    for context in AllStoragePresentationContexts:
        entity.add_supported_context(str(context.abstract_syntax), ALL_TRANSFER_SYNTAXES)
    handlers: list[Any] = [
        (evt.EVT_REQUESTED, receiver.admit),
        (evt.EVT_DATA_RECV, receiver.count),
        (evt.EVT_C_STORE, receiver.store),
    ]
    tls = None
    if settings.dicom_tls:
        if not settings.tls_certificate:
            raise Refusal("RETINUE_DICOM_TLS needs RETINUE_TLS_CERTIFICATE and RETINUE_TLS_KEY.")
        tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        tls.load_cert_chain(settings.tls_certificate, settings.tls_key)
    kind = SharedPort if clinic.database.is_shared else ThreadedAssociationServer
    try:
        server = entity.make_server(
            (host, settings.dicom_port), ssl_context=tls, evt_handlers=handlers, server_class=kind
        )
    except OSError as error:
        raise Refusal(f"Cannot listen for DICOM on port {settings.dicom_port}: {error.strerror}.") from None
    Thread(target=server.serve_forever, daemon=True).start()
    try:
        yield
    finally:
        BaseServer.shutdown(server)
        server.server_close()
        entity.shutdown()

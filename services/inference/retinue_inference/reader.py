"""Reads each photograph once, and once more when the encoder changes."""

import threading
import time
from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache, partial

from sqlalchemy import select
from sqlalchemy.orm import Session

from retinue_core.bundle import Bundle
from retinue_core.database import Database
from retinue_core.errors import Conflict
from retinue_core.events import CaseDiagnosed, CaseReceived, LibraryChanged, Photograph, Reading
from retinue_core.objects import Objects, fundus_key
from retinue_core.outbox import outdated_copy, publish
from retinue_core.promotions import Promotions
from retinue_imaging.fundus import WORKING_SIDE
from retinue_imaging.raster import decode_raster
from retinue_imaging.runtime import Runtime
from retinue_inference.network import Network
from retinue_inference.tables import Case

# Of each round of the background job, so that live patients keep most of the processor.
REREADING_SECONDS = 2


class Reader:
    def __init__(self, database: Database, objects: Objects, models: Promotions, runtime: Runtime) -> None:
        self._database, self._objects, self._models = database, objects, models
        self._loading, self._load = threading.Lock(), lru_cache(1)(partial(Network, runtime=runtime))
        self._followed: Bundle | None = None

    def photographs_changed(self, event: CaseReceived | LibraryChanged) -> None:
        with self._database.reading() as session:
            known = session.get(Case, event.id)
        if known and known.revision >= event.revision:
            return
        bundle, earlier = self._models.current(), CaseDiagnosed.FromString(known.diagnosed if known else b"")
        readings = list(earlier.readings)
        if changed := [reading.photograph for reading in readings] != list(event.photographs):
            readings = self._read(
                bundle, event.photographs, readings if earlier.model == bundle.manifest.version else []
            )
        with self._database.writing() as session:
            if case := outdated_copy(session, Case, event):
                case.in_library, case.diagnosed = isinstance(event, LibraryChanged), case.diagnosed or b""
                if changed:
                    _announce(session, case, bundle, readings)
                elif CaseDiagnosed.FromString(case.diagnosed).readings != earlier.readings:
                    raise Conflict("Another replica read the case meanwhile.")
        if changed and not readings:  # Perhaps erased.
            self._database.scrub()
        if bundle is not self._models.current():
            self._followed = None

    def follow_encoder(self) -> None:
        """Loads the network, which the clinic does not wait for; then brings embeddings up to it, the library first."""
        bundle, deadline = self._models.current(), time.monotonic() + REREADING_SECONDS
        self._network(bundle)
        if self._followed is bundle:
            return
        self._followed = bundle
        behind = select(Case).where(Case.encoder != bundle.manifest.encoder).order_by(Case.in_library.desc())
        with self._database.reading() as session:
            cases = session.scalars(behind.limit(100)).all()
        for case in cases:
            self._followed = None
            if time.monotonic() < deadline:
                self._read_again(bundle, case)

    def _read_again(self, bundle: Bundle, known: Case) -> None:
        earlier = CaseDiagnosed.FromString(known.diagnosed)
        readings = self._read(bundle, [reading.photograph for reading in earlier.readings])
        with self._database.writing() as session:
            case = session.get_one(Case, known.id)
            if case.diagnosed == known.diagnosed:
                case.encoder = bundle.manifest.encoder
                if earlier.readings:
                    _announce(session, case, bundle, readings)

    def _network(self, bundle: Bundle) -> Network:
        with self._loading:
            return self._load(bundle)

    def _read(self, bundle: Bundle, photographs: Iterable[Photograph], kept: Iterable[Reading] = ()) -> list[Reading]:
        known, readings = {reading.photograph.id: reading for reading in kept}, []
        for photograph in photographs:
            with suppress(FileNotFoundError):  # Replaced or erased since, and its event is on the way.
                reading = known.get(photograph.id) or self._network(bundle).read(
                    decode_raster(self._objects.get(fundus_key(photograph.id)), WORKING_SIDE)
                )
                reading.photograph.CopyFrom(photograph)
                readings.append(reading)
        return readings


def _announce(session: Session, case: Case, bundle: Bundle, readings: Iterable[Reading]) -> None:
    diagnosed = CaseDiagnosed(
        id=case.id,
        revision=max(case.revision, CaseDiagnosed.FromString(case.diagnosed).revision + 1),
        model=bundle.manifest.version,
        encoder=bundle.manifest.encoder,
        readings=readings,
        in_library=case.in_library,
    )
    case.diagnosed, case.encoder = diagnosed.SerializeToString(), diagnosed.encoder
    publish(session, diagnosed)

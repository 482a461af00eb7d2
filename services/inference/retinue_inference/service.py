"""The inference service: reads each photograph once."""

import threading
from functools import cache
from pathlib import Path

from retinue_core.bundle import Bundle
from retinue_core.clock import Clock
from retinue_core.database import Database
from retinue_core.events import CaseDiagnosed, CaseReceived, LibraryChanged, Photograph, Reading
from retinue_core.objects import Objects, fundus_key
from retinue_core.outbox import outdated_copy, publish
from retinue_core.service import Service, internal_service
from retinue_core.settings import Settings
from retinue_imaging.fundus import WORKING_SIDE
from retinue_imaging.raster import decode_raster
from retinue_inference.network import Network
from retinue_inference.tables import Case


def create(settings: Settings, clock: Clock, bundle: Bundle) -> Service:
    database = Database(settings.data_dir / "inference.sqlite", Path(__file__).with_name("migrations"))
    objects = Objects(settings.data_dir / "objects")
    model, loading = bundle.manifest.version, threading.Lock()
    # Loaded in the background: the clinic works while it loads, and if it cannot.
    load = cache(lambda: Network(bundle))

    def network() -> Network:
        with loading:
            return load()

    def read(photograph: Photograph) -> Reading:
        reading = network().read(decode_raster(objects.get(fundus_key(photograph.id)), WORKING_SIDE))
        reading.photograph.CopyFrom(photograph)
        return reading

    def photographs_changed(event: CaseReceived | LibraryChanged) -> None:
        with database.reading() as session:
            known = session.get(Case, event.id)
        if known and known.revision >= event.revision:
            return
        earlier = CaseDiagnosed.FromString(known.diagnosed if known else b"")
        if [reading.photograph for reading in earlier.readings] == list(event.photographs):
            diagnosed = earlier
        else:
            kept = {reading.photograph.id: reading for reading in earlier.readings if earlier.model == model}
            diagnosed = CaseDiagnosed(
                id=event.id,
                revision=event.revision,
                model=model,
                readings=[kept.get(photograph.id) or read(photograph) for photograph in event.photographs],
                in_library=isinstance(event, LibraryChanged),
            )
        with database.writing() as session:
            if case := outdated_copy(session, Case, event):
                case.diagnosed = diagnosed.SerializeToString()
                if diagnosed is not earlier:
                    publish(session, diagnosed)

    handlers = {CaseReceived: photographs_changed, LibraryChanged: photographs_changed}
    return internal_service("inference", database, clock, handlers, job=network)

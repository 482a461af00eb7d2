"""The inference service: the events that it follows and the route that it answers."""

import threading
from functools import cache, lru_cache
from pathlib import Path

from retinue_core.clock import Clock
from retinue_core.contracts.inference import Signs
from retinue_core.database import Database
from retinue_core.events import CaseReceived, LibraryChanged
from retinue_core.objects import Objects, fundus_key
from retinue_core.promotions import Promotions
from retinue_core.service import Service, internal_service
from retinue_core.settings import Settings
from retinue_imaging.raster import decode_raster
from retinue_imaging.signs import SIGNS_SIDE, SignFinder
from retinue_inference.reader import Reader


def create(settings: Settings, clock: Clock, models: Promotions) -> Service:
    database = Database(settings.data_dir / "inference.sqlite", Path(__file__).with_name("migrations"))
    objects = Objects(settings.data_dir / "objects")
    reader = Reader(database, objects, models)
    handlers = {CaseReceived: reader.photographs_changed, LibraryChanged: reader.photographs_changed}
    service = internal_service("inference", database, clock, handlers, job=reader.follow_encoder)
    # Signs are found when someone asks to see them, and one photograph at a time, which bounds the memory.
    finder, finding = cache(SignFinder), threading.Lock()

    @lru_cache(64)
    def find_signs(photograph_id: str) -> Signs:
        return Signs(outlines=finder().outlines(decode_raster(objects.get(fundus_key(photograph_id)), SIGNS_SIDE)))

    @service.app.get("/photographs/{photograph_id}/signs")
    def signs(photograph_id: str) -> Signs:
        with finding:
            return find_signs(photograph_id)

    return service

"""The inference service: the events that it follows and the route that it answers."""

import threading
from functools import cache, lru_cache, partial
from pathlib import Path

from retinue_core.clock import Clock
from retinue_core.contracts.inference import Signs
from retinue_core.database import Database
from retinue_core.events import CaseReceived, InfantReceived, LibraryChanged
from retinue_core.objects import Objects, fundus_key
from retinue_core.promotions import Promotions
from retinue_core.service import Handlers, Service, internal_service
from retinue_core.settings import Settings
from retinue_imaging.raster import decode_raster
from retinue_imaging.runtime import Runtime, open_network
from retinue_imaging.signs import SIGNS_NETWORK, SIGNS_SIDE, SignFinder
from retinue_inference.infants import InfantExaminer
from retinue_inference.reader import Reader
from retinue_inference.triton import Triton


def runtime_of(settings: Settings) -> Runtime:
    if settings.triton_url:
        return Triton(settings.triton_url).open
    if settings.device == "cuda":
        open_network(SIGNS_NETWORK, device="cuda")  # Fails now, and not in the background.
    return partial(open_network, device=settings.device)


def create(settings: Settings, clock: Clock, models: Promotions) -> Service:
    runtime, objects = runtime_of(settings), Objects(settings)
    database = Database(settings, "inference", Path(__file__).with_name("migrations"))
    # These hold 300 MB and are seldom needed. On a CPU they open in a moment, so they are not kept.
    occasional = runtime if settings.device == "cpu" else cache(runtime)
    reader = Reader(database, objects, models, runtime)
    examiner = InfantExaminer(database, objects, occasional, settings.rop_stager)

    def job() -> None:
        examiner.forget_finished_visits()
        reader.follow_encoder()

    handlers: Handlers = {
        CaseReceived: reader.photographs_changed,
        LibraryChanged: reader.photographs_changed,
        InfantReceived: examiner.views_changed,
    }
    service = internal_service("inference", database, clock, handlers, job)
    # Signs are found when someone asks to see them, and one photograph at a time, which bounds the memory.
    finding = threading.Lock()

    @lru_cache(64)
    def find_signs(photograph_id: str) -> Signs:
        fundus = decode_raster(objects.get(fundus_key(photograph_id)), SIGNS_SIDE)
        return Signs(outlines=SignFinder(occasional).outlines(fundus))

    @service.app.get("/photographs/{photograph_id}/signs")
    def signs(photograph_id: str) -> Signs:
        with finding:
            return find_signs(photograph_id)

    return service

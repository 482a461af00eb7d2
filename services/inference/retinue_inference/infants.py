"""Examines each eye of an infant's visit for retinopathy of prematurity."""

import hashlib
import time
from collections.abc import Iterator
from contextlib import suppress
from functools import cache, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from retinue_core.database import Database
from retinue_core.events import InfantAssessed, InfantReceived
from retinue_core.objects import Objects, fundus_key, panorama_folder
from retinue_core.outbox import outdated_copy, publish
from retinue_core.vocabulary import Eye
from retinue_imaging.raster import decode_raster, encode_jpeg
from retinue_imaging.rop.landmarks import LANDMARKS_NETWORK, VIEW_SIDE
from retinue_imaging.runtime import Runtime
from retinue_inference.tables import Infant

if TYPE_CHECKING:
    from retinue_imaging.rop.examination import Examined

VISIT_SECONDS = 120


class InfantExaminer:
    def __init__(self, database: Database, objects: Objects, runtime: Runtime, stager: Path | None) -> None:
        self._database, self._objects, self._open, self._stager = database, objects, cache(runtime), stager
        # A camera sends a visit one view at a time.
        self._examined, self._busy_at = lru_cache(12)(self._examine_view), time.monotonic()

    def views_changed(self, event: InfantReceived) -> None:
        with self._database.reading() as session:
            known = session.get(Infant, event.id)
        if known and known.revision >= event.revision:
            return
        self._busy_at = time.monotonic()
        assessed = InfantAssessed(id=event.id, revision=event.revision, findings=dict(self._eyes(event)))
        self._open.cache_clear()
        with self._database.writing() as session:
            if outdated_copy(session, Infant, event):
                publish(session, assessed)
        if not event.photographs:  # Perhaps erased.
            self._examined.cache_clear()
            self._objects.delete_folder(panorama_folder(event.id))
            self._database.scrub()

    def forget_finished_visits(self) -> None:
        """Each view that is kept takes 7 MB."""
        if time.monotonic() - self._busy_at > VISIT_SECONDS:
            self._examined.cache_clear()

    def _eyes(self, event: InfantReceived) -> Iterator[tuple[str, str]]:
        # With SciPy and scikit-image, which a clinic for adults need not load.
        from retinue_imaging.rop.examination import MOST_VIEWS, examine

        for eye in Eye:
            views = {}
            for photograph in [one for one in event.photographs if one.eye == eye][-MOST_VIEWS:]:
                with suppress(FileNotFoundError):  # Removed since, and its event is on the way.
                    views[photograph.id] = self._examined(photograph.id)
            if views:
                findings, panorama = examine(views, eye)
                name = hashlib.sha256(" ".join([eye, *views]).encode()).hexdigest()[:16]
                findings.panorama = f"{panorama_folder(event.id)}/{name}.jpg"
                self._objects.put(findings.panorama, encode_jpeg(panorama))
                yield eye, findings.model_dump_json()

    def _examine_view(self, photograph_id: str) -> "Examined":
        from retinue_imaging.rop.examination import Examined

        fundus = decode_raster(self._objects.get(fundus_key(photograph_id)), VIEW_SIDE)
        return Examined.by(self._open(LANDMARKS_NETWORK), self._open(self._stager) if self._stager else None, fundus)

"""Which model an installation uses: the last one promoted, or else the shipped one. A running server follows it."""

import json
import threading
from functools import cache
from pathlib import Path

from retinue_core.bundle import MANIFEST, Bundle
from retinue_core.errors import Refusal
from retinue_core.objects import Objects
from retinue_core.settings import Settings

RECORD = "promoted.json"


class Promotions:
    def __init__(self, settings: Settings, shipped: Path) -> None:
        # Without S3 these are one folder. With it, the folder is this process's copy of what it has used.
        self._store, self._folder = Objects(settings, "models"), settings.data_dir / "models"
        self._open, self._fetching = cache(Bundle), threading.Lock()
        self.shipped = self._open(shipped)

    def history(self) -> list[Bundle]:
        """The shipped model, then each promotion that stands. The last is in use."""
        return [self.shipped, *(self._open(self._fetched(version)) for version in self._versions())]

    def current(self) -> Bundle:
        versions = self._versions()
        return self._open(self._fetched(versions[-1])) if versions else self.shipped

    def named(self, version: str) -> Bundle | None:
        """Also one that was rolled back. None for the model that an earlier release shipped."""
        if version == self.shipped.manifest.version:
            return self.shipped
        folder = self._fetched(version)
        return self._open(folder) if (folder / MANIFEST).exists() else None

    def promote(self, candidate: Bundle) -> None:
        version = candidate.manifest.version
        for file in sorted(candidate.folder.iterdir(), key=_manifest_last):
            self._store.put(f"{version}/{file.name}", file.read_bytes())
        self._store.put(RECORD, json.dumps([*self._versions(), version]).encode())

    def roll_back(self) -> Bundle:
        if not (promoted := self._versions()):
            raise Refusal("The shipped model is in use, so there is nothing to roll back.")
        self._store.put(RECORD, json.dumps(promoted[:-1]).encode())
        return self.current()

    def _versions(self) -> list[str]:
        return list(json.loads(self._store.find(RECORD) or b"[]"))

    def _fetched(self, version: str) -> Path:
        with self._fetching:
            if not (self._folder / version / MANIFEST).exists():
                for file in sorted((self._folder / key for key in self._store.keys(version)), key=_manifest_last):
                    content = self._store.get(f"{version}/{file.name}")
                    file.parent.mkdir(parents=True, exist_ok=True)
                    file.write_bytes(content)
        return self._folder / version


def _manifest_last(file: Path) -> bool:
    """It is what marks a bundle as whole."""
    return file.name == MANIFEST

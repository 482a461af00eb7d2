"""Which model an installation uses: the last one promoted, or else the shipped one. A running server follows it."""

import json
import os
import shutil
from functools import cache
from pathlib import Path

from retinue_core.bundle import Bundle
from retinue_core.errors import Refusal


class Promotions:
    def __init__(self, data_dir: Path, shipped: Path) -> None:
        self._folder, self._open = data_dir / "models", cache(Bundle)
        self._record, self.shipped = self._folder / "promoted.json", self._open(shipped)

    def history(self) -> list[Bundle]:
        """The shipped model, then each promotion that stands. The last is in use."""
        versions = json.loads(self._record.read_bytes()) if self._record.exists() else []
        return [self.shipped, *(self._open(self._folder / version) for version in versions)]

    def current(self) -> Bundle:
        return self.history()[-1]

    def named(self, version: str) -> Bundle | None:
        """Also one that was rolled back. None for the model that an earlier release shipped."""
        if version == self.shipped.manifest.version:
            return self.shipped
        return self._open(self._folder / version) if (self._folder / version).is_dir() else None

    def promote(self, candidate: Bundle) -> None:
        kept = self._folder / candidate.manifest.version
        if not kept.exists():
            unfinished = shutil.copytree(candidate.folder, kept.with_suffix(".part"), dirs_exist_ok=True)
            for file in unfinished.iterdir():
                _sync(file)
            unfinished.rename(kept)
        self._write([*self.history()[1:], candidate])

    def roll_back(self) -> Bundle:
        _, *promoted = self.history()
        if not promoted:
            raise Refusal("The shipped model is in use, so there is nothing to roll back.")
        self._write(promoted[:-1])
        return self.current()

    def _write(self, promoted: list[Bundle]) -> None:
        unfinished = self._record.with_suffix(".part")
        unfinished.write_text(json.dumps([bundle.manifest.version for bundle in promoted]))
        _sync(unfinished)
        unfinished.replace(self._record)


def _sync(file: Path) -> None:
    with file.open("ab") as written:
        os.fsync(written.fileno())

"""The files of a folder or a zip, read in place."""

import shutil
import unicodedata
import zlib
from collections import defaultdict
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from pathlib import Path, PurePosixPath
from tempfile import TemporaryFile
from typing import IO, Self
from zipfile import BadZipFile, ZipFile, ZipInfo

from retinue_core.errors import Refusal, TooLarge
from retinue_imaging.pixels import Unreadable, check_bytes
from retinue_imaging.reading import is_hidden, may_be_picture, read_file

# Sets are published as a zip of zips, and no deeper.
ZIP_DEPTH = 2
_ZIP_FAULTS = (BadZipFile, zlib.error, RuntimeError, EOFError)


class Collection(ExitStack):
    def __init__(self, source: Path) -> None:
        super().__init__()
        self._source = source
        self._readers: dict[PurePosixPath, Callable[[], bytes]] = {}
        self._by_name: dict[str, list[PurePosixPath]] = defaultdict(list)

    def __enter__(self) -> Self:
        if self._source.is_dir():
            for file in sorted(self._source.rglob("*")):
                path = PurePosixPath(self._source.resolve().name, *file.relative_to(self._source).parts)
                if file.is_file() and not is_hidden(file.relative_to(self._source)):
                    if file.suffix.lower() == ".zip":
                        self._add_zip(file, path, ZIP_DEPTH)
                    else:
                        self._readers[path] = partial(read_file, file)
        else:
            self._add_zip(self._source, PurePosixPath(self._source.name), ZIP_DEPTH)
        for path in self.pictures:
            for name in {_folded(path.name), _folded(path.stem)}:
                self._by_name[name].append(path)
        return self

    @property
    def paths(self) -> list[PurePosixPath]:
        return list(self._readers)

    @property
    def pictures(self) -> list[PurePosixPath]:
        return [path for path in self._readers if may_be_picture(path)]

    def read(self, path: PurePosixPath) -> bytes:
        return self._readers[path]()

    def pictures_named(self, name: str, beside: PurePosixPath) -> list[PurePosixPath]:
        """Those that best fit a table's cell, which may lack the extension or hold a path from another computer."""
        written = PurePosixPath(_folded(name).replace("\\", "/"))
        wanted = written.parent.parts[::-1]

        def fit(path: PurePosixPath) -> tuple[int, bool]:
            folders = PurePosixPath(_folded(str(path.parent))).parts[::-1]
            shared = max(n for n in range(len(wanted) + 1) if folders[:n] == wanted[:n])
            return shared, _folded(str(path.parent)) == str(_folded(str(beside)) / written.parent)

        found = self._by_name.get(written.name, [])
        # A path that names another folder than the file is in names another file.
        if wanted and not any(fit(path)[0] for path in found):
            found = [path for path in found if path.parent == beside]
        best = max(map(fit, found), default=None)
        return [path for path in found if fit(path) == best]

    def _add_zip(self, file: Path | IO[bytes], path: PurePosixPath, depth: int) -> None:
        try:
            archive = self.enter_context(ZipFile(file))
            for entry in archive.infolist():
                inside = PurePosixPath(entry.filename.replace("\\", "/").lstrip("/"))
                if entry.is_dir() or is_hidden(inside):
                    continue
                if inside.suffix.lower() != ".zip":
                    self._readers[path.with_suffix("") / inside] = partial(_read_entry, archive, entry)
                    continue
                # Photographs hardly compress, so a zip that shrinks a hundredfold is not a set of them.
                if depth == 1 or entry.file_size > 100 * entry.compress_size:
                    raise TooLarge(f"{path} holds zips nested or packed too deeply. Unpack it first.")
                unpacked = self.enter_context(TemporaryFile())  # noqa: SIM115
                shutil.copyfileobj(archive.open(entry), unpacked)
                self._add_zip(unpacked, path.with_suffix("") / inside, depth - 1)
        except _ZIP_FAULTS as error:
            raise Refusal(f"{path} is not a folder or a readable zip file.") from error


def _read_entry(archive: ZipFile, entry: ZipInfo) -> bytes:
    check_bytes(entry.file_size)
    try:
        return archive.read(entry)
    except _ZIP_FAULTS as error:
        raise Unreadable("The zip entry is damaged or needs a password.") from error


def _folded(name: str) -> str:
    return unicodedata.normalize("NFKC", name).casefold()

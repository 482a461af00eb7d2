"""Where photographs are kept."""

import os
import shutil
from contextlib import suppress
from pathlib import Path

from obstore.store import LocalStore


class Objects:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._store = LocalStore(folder, mkdir=True)

    def put(self, key: str, content: bytes) -> None:
        """Returns once the content would survive a power cut, because an acknowledgement follows."""
        self._store.put(key, content, use_multipart=False)
        if os.name == "posix":
            for path in (Path(key), *Path(key).parents):
                descriptor = os.open(self._folder / path, os.O_RDONLY)
                try:
                    os.fsync(descriptor)
                finally:
                    os.close(descriptor)

    def get(self, key: str) -> bytes:
        return bytes(self._store.get(key).bytes())

    def file(self, key: str) -> Path:
        return self._folder / key

    def delete(self, key: str) -> None:
        with suppress(FileNotFoundError):
            self._store.delete(key)

    def folders(self, prefix: str) -> list[str]:
        return sorted(self._store.list_with_delimiter(prefix)["common_prefixes"])

    def delete_folder(self, prefix: str) -> None:
        # Not through the store, whose listing hides the half-written files that a crash leaves.
        shutil.rmtree(self._folder / prefix)


def fundus_key(photograph_id: str) -> str:
    """The de-identified copy: the only one that services other than the gateway read."""
    return f"fundus/{photograph_id[:2]}/{photograph_id}.jpg"

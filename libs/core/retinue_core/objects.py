"""Where photographs and promoted models are kept: a folder, or a bucket in S3."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from pathlib import Path

from obstore.exceptions import GenericError, PermissionDeniedError, UnauthenticatedError
from obstore.store import LocalStore, S3Store

from retinue_core.errors import Unavailable
from retinue_core.settings import Settings


class Objects:
    """A missing key raises `FileNotFoundError`."""

    def __init__(self, settings: Settings, part: str = "objects") -> None:
        self._folder = None if settings.s3_bucket else settings.data_dir / part
        self._store = LocalStore(self._folder, mkdir=True) if self._folder else _bucket(settings, part)

    def put(self, key: str, content: bytes) -> None:
        """Returns once the content would survive a power cut, because an acknowledgement follows."""
        with _reaching():
            self._store.put(key, content, use_multipart=False)
        if self._folder and os.name == "posix":
            for path in (Path(key), *Path(key).parents):
                descriptor = os.open(self._folder / path, os.O_RDONLY)
                try:
                    os.fsync(descriptor)
                finally:
                    os.close(descriptor)

    def get(self, key: str) -> bytes:
        with _reaching():
            return bytes(self._store.get(key).bytes())

    def find(self, key: str) -> bytes | None:
        with suppress(FileNotFoundError):
            return self.get(key)
        return None

    def has_versions(self, key: str) -> bool:
        with _reaching():
            return self._store.head(key)["version"] not in (None, "null")

    def as_file(self, key: str, folder_for_copies: Path) -> Path:
        if self._folder:
            return self._folder / key
        (copy := folder_for_copies / Path(key).name).write_bytes(self.get(key))
        return copy

    def delete(self, key: str) -> None:
        with suppress(FileNotFoundError), _reaching():
            self._store.delete(key)

    def keys(self, prefix: str | None = None) -> Iterator[str]:
        with _reaching():
            for batch in self._store.list(prefix, chunk_size=1000):
                yield from (entry["path"] for entry in batch)

    def folders(self, prefix: str) -> list[str]:
        with _reaching():
            return sorted(self._store.list_with_delimiter(prefix)["common_prefixes"])

    def delete_folder(self, prefix: str) -> None:
        if self._folder:  # Not through the store, whose listing hides the half-written files that a crash leaves.
            with suppress(FileNotFoundError):
                shutil.rmtree(self._folder / prefix)
        else:
            for key in list(self.keys(prefix)):
                self.delete(key)


def _bucket(settings: Settings, part: str) -> S3Store:
    """Its endpoint, region and credentials are the usual `AWS_*` variables."""
    # Options that are given replace all of those that the environment sets.
    plain = os.environ.get("AWS_ALLOW_HTTP", "").lower() in ("true", "1")
    return S3Store(
        settings.s3_bucket,
        prefix=part,
        client_options={"allow_http": plain, "connect_timeout": timedelta(seconds=3), "timeout": timedelta(seconds=60)},
        retry_config={"max_retries": 3, "retry_timeout": timedelta(seconds=10)},
    )


@contextmanager
def _reaching() -> Iterator[None]:
    try:
        yield
    except GenericError as error:
        raise Unavailable("The photograph store is out of reach or full.") from error
    except (PermissionDeniedError, UnauthenticatedError) as error:
        raise Unavailable("The photograph store refuses Retinue's keys.") from error


def fundus_key(photograph_id: str) -> str:
    """The de-identified copy: the only one that services other than the gateway read."""
    return f"fundus/{photograph_id[:2]}/{photograph_id}.jpg"


def panorama_folder(case_id: str) -> str:
    return f"panoramas/{case_id}"

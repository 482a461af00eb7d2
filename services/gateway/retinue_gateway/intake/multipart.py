"""Streams a multipart body to disk, part by part, within the limits."""

from collections import deque
from collections.abc import AsyncIterator
from contextlib import suppress
from dataclasses import dataclass, field
from email.message import Message
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Self

import anyio
from fastapi import Request
from python_multipart import MultipartParser
from python_multipart.exceptions import FormParserError

from retinue_core.errors import Malformed, Stalled, TooLarge, Unavailable
from retinue_imaging import pixels

MAX_REQUEST_BYTES = 4 * 2**30
MAX_PARTS = 2000
STALL_SECONDS = 60
MAX_PREAMBLE_BYTES = 2**16
# What is kept of a part over the size limit: enough to tell an OCT volume from a photograph.
HEAD_BYTES = 2**20


def parsed_header(value: str) -> Message:
    """For `get_content_type()` and `get_param()`."""
    message = Message()
    message["Content-Type"] = value
    return message


@dataclass
class Part:
    spool: IO[bytes]
    offset: int
    size: int = 0
    headers: dict[str, str] = field(default_factory=dict)

    @property
    def media_type(self) -> str:
        return parsed_header(self.headers.get("content-type", "application/octet-stream")).get_content_type()

    def disposition(self, parameter: str) -> str | None:
        value = parsed_header(self.headers.get("content-disposition", "")).get_param(parameter)
        return value[2] if isinstance(value, tuple) else value

    def read(self) -> bytes:
        """The content, or only its head if it is over the limit."""
        self.spool.seek(self.offset)
        return self.spool.read(self.size if self.size <= pixels.MAX_FILE_BYTES else HEAD_BYTES)


class Upload:
    """Spools to a file with no name, so that a crash leaves no patient's data behind."""

    def __init__(self, request: Request, folder: Path) -> None:
        if int(request.headers.get("Content-Length", 0)) > MAX_REQUEST_BYTES:
            raise _too_long()
        boundary = parsed_header(request.headers.get("Content-Type", "")).get_boundary()
        if not boundary or not boundary.isascii():
            raise Malformed("The Content-Type header names no boundary.")
        self._request, self._folder, self._boundary = request, folder, boundary.encode()
        self._finished: deque[Part] = deque()
        self._parts = 0
        self._ended = False
        self._name, self._value = bytearray(), bytearray()

    def __enter__(self) -> Self:
        self._spool = TemporaryFile(dir=self._folder)
        return self

    def __exit__(self, *_: object) -> None:
        with suppress(OSError):  # A full disk, which has been reported.
            self._spool.close()

    async def parts(self) -> AsyncIterator[Part]:
        """Each part as soon as it is whole. They can be read until the upload is closed."""
        try:
            parser = MultipartParser(
                self._boundary,
                {
                    "on_part_begin": self._begin,
                    "on_header_field": lambda data, start, end: self._name.extend(data[start:end]),
                    "on_header_value": lambda data, start, end: self._value.extend(data[start:end]),
                    "on_header_end": self._end_header,
                    "on_part_data": self._keep,
                    "on_part_end": lambda: self._finished.append(self._part),
                    "on_end": lambda: setattr(self, "_ended", True),
                },
            )
            async for chunk in self._after_preamble():
                parser.write(chunk)
                while self._finished:
                    yield self._finished.popleft()
        except FormParserError as error:
            raise Malformed("The body is not well-formed multipart.") from error
        if not self._ended:
            raise Malformed("The body ends before its closing boundary.")

    async def _after_preamble(self) -> AsyncIterator[bytes]:
        """RFC 2046 allows text before the first boundary, and the parser does not."""
        stream, received = self._request.stream(), 0
        preamble: bytes | None = b""
        while True:
            try:
                with anyio.fail_after(STALL_SECONDS):
                    chunk = await anext(stream, None)
            except TimeoutError as error:
                raise Stalled(f"Nothing arrived for {STALL_SECONDS} seconds.") from error
            if chunk is None:
                return
            if (received := received + len(chunk)) > MAX_REQUEST_BYTES:
                raise _too_long()
            if preamble is not None:
                preamble += chunk
                if (start := preamble.find(b"--" + self._boundary)) < 0:
                    if len(preamble) > MAX_PREAMBLE_BYTES:
                        raise Malformed("The body does not hold the boundary that Content-Type names.")
                    continue
                chunk, preamble = preamble[start:], None
            yield chunk

    def _begin(self) -> None:
        self._parts += 1
        if self._parts > MAX_PARTS:
            raise TooLarge(f"The request is over the limit of {MAX_PARTS} parts.")
        self._part = Part(self._spool, self._spool.seek(0, 2))

    def _end_header(self) -> None:
        self._part.headers[self._name.decode("latin-1").lower()] = self._value.decode(errors="replace").strip()
        self._name.clear()
        self._value.clear()

    def _keep(self, data: bytes, start: int, end: int) -> None:
        part = self._part
        if part.size <= pixels.MAX_FILE_BYTES:
            self._spool.seek(part.offset + part.size)
            try:
                self._spool.write(memoryview(data)[start:end])
                self._spool.flush()
            except OSError as error:
                raise Unavailable("The server's disk is full. Send it again later.") from error
        part.size += end - start


def _too_long() -> TooLarge:
    return TooLarge(f"The request is over the limit of {MAX_REQUEST_BYTES // 2**30} GiB.")

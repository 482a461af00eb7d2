"""Every list comes in pages."""

from dataclasses import dataclass
from typing import Annotated

from fastapi import Depends, Query


@dataclass(frozen=True)
class Page:
    limit: int = 100
    offset: int = 0


async def _page(
    limit: Annotated[int, Query(ge=1, le=1000)] = 100, offset: Annotated[int, Query(ge=0, le=10**9)] = 0
) -> Page:
    return Page(limit, offset)


ThePage = Annotated[Page, Depends(_page)]


async def _offset(offset: Annotated[int, Query(ge=0, le=10**9)] = 0) -> Page:
    return Page(24, offset)


# For a web page, whose length is fixed.
TheOffset = Annotated[Page, Depends(_offset)]

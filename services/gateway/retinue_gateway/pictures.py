"""Serving photographs."""

from typing import Annotated

from fastapi import Depends, Query, Response

from retinue_imaging.layers import Layer, encode_layer
from retinue_imaging.raster import decode_raster, encode_jpeg, shrunk

# A live list shows the same thumbnails many times a minute.
KEPT_BRIEFLY = {"Cache-Control": "private, max-age=300", "Vary": "Cookie, Authorization"}


class Png(Response):
    media_type = "image/png"


class Jpeg(Response):
    media_type = "image/jpeg"


async def _width(width: Annotated[int | None, Query(ge=32, le=2048)] = None) -> int | None:
    return width


TheWidth = Annotated[int | None, Depends(_width)]


def jpeg(content: bytes, width: int | None) -> Jpeg:
    if width:
        content = encode_jpeg(shrunk(decode_raster(content, width), width))
    return Jpeg(content, headers=KEPT_BRIEFLY)


def png(layer: Layer) -> Png:
    return Png(encode_layer(layer), headers=KEPT_BRIEFLY)

"""Any supported file to pixels."""

from pathlib import Path, PurePath

from retinue_imaging.dicom import Identity, Instance, is_dicom
from retinue_imaging.pixels import Pixels, Unreadable, check_bytes
from retinue_imaging.raster import decode_raster

# A PACS disc names its instances with no extension.
PICTURE_SUFFIXES = {".jpg", ".jpeg", ".png", ".tif", ".tiff", ".webp", ".dcm", ".dicom", ""}


def decode(content: bytes, side: int) -> Pixels:
    """The format is told from the content, never from a name. `side` is the least resolution that the caller needs."""
    check_bytes(len(content))
    if not is_dicom(content):
        return decode_raster(content, side)
    instance = Instance(content)
    instance.photograph_header()
    return instance.pixels(side)


def identity_of(content: bytes) -> Identity:
    return Instance(content).photograph_header() if is_dicom(content) else Identity()


def read_file(path: Path) -> bytes:
    try:
        check_bytes(path.stat().st_size)
        return path.read_bytes()
    except OSError as error:
        raise Unreadable(f"The file cannot be read: {error.strerror}.") from error


def is_hidden(path: PurePath) -> bool:
    return any(part.startswith((".", "__MACOSX")) for part in path.parts)


def may_be_picture(path: PurePath) -> bool:
    # An instance named by its UID ends in digits.
    return (path.suffix.lower() in PICTURE_SUFFIXES or path.suffix[1:].isdigit()) and path.name != "DICOMDIR"


def pictures_in(folder: Path) -> list[Path]:
    found = (path for path in folder.rglob("*") if may_be_picture(path) and not is_hidden(path.relative_to(folder)))
    return sorted(path for path in found if path.is_file())

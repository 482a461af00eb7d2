import random
import struct
import zlib

import imagecodecs
import numpy as np
import pytest
from PIL import Image
from pydicom import uid
from pydicom.encaps import encapsulate

from retinue_core.errors import Refusal, TooLarge
from retinue_imaging.fundus import crop_fundus
from retinue_imaging.pixels import Unreadable
from retinue_imaging.reading import decode
from tests.support.photographs import instance, normal_eye, part10, photograph, saved

EYE = np.asarray(normal_eye())


def encoded(syntax, frame, **tags):
    dataset = instance(**{"PhotometricInterpretation": "RGB"} | tags)
    dataset.file_meta.TransferSyntaxUID = syntax
    dataset.PixelData = encapsulate([bytes(frame)]) if syntax.is_encapsulated else frame
    return part10(dataset)


def run_length():
    dataset = instance(PhotometricInterpretation="RGB")
    dataset.file_meta.TransferSyntaxUID, dataset.PixelData = uid.ExplicitVRLittleEndian, EYE.tobytes()
    dataset.compress(uid.RLELossless)
    return part10(dataset)


def turned():
    exif = Image.Exif()
    exif[0x0112] = 6
    return saved(normal_eye().transpose(Image.Transpose.ROTATE_90), exif=exif, quality=95)


DEEP = {"BitsAllocated": 16, "BitsStored": 12, "HighBit": 11}
FILES = {
    "CMYK JPEG": lambda: saved(normal_eye().convert("CMYK"), quality=95),
    "turned JPEG": turned,
    "PNG with alpha": lambda: saved(normal_eye().convert("RGBA"), "PNG"),
    "16-bit PNG": lambda: bytes(imagecodecs.png_encode(EYE.astype(np.uint16) * 257)),
    "LZW TIFF": lambda: saved(normal_eye(), "TIFF", compression="tiff_lzw"),
    "implicit VR": lambda: encoded(uid.ImplicitVRLittleEndian, EYE.tobytes()),
    "deflated": lambda: encoded(uid.DeflatedExplicitVRLittleEndian, EYE.tobytes()),
    "12 of 16 bits": lambda: encoded(uid.ExplicitVRLittleEndian, (EYE.astype("<u2") << 4).tobytes(), **DEEP),
    "RLE": run_length,
    "JPEG that is tagged RGB but is not": lambda: encoded(uid.JPEGBaseline8Bit, photograph()),
    "JPEG that is RGB": lambda: encoded(uid.JPEGBaseline8Bit, saved(normal_eye(), keep_rgb=True, quality=95)),
    "extended JPEG": lambda: encoded(uid.JPEGExtended12Bit, photograph(), PhotometricInterpretation="YBR_FULL_422"),
    "lossless JPEG": lambda: encoded(uid.JPEGLosslessSV1, imagecodecs.jpeg8_encode(EYE, lossless=True)),
    "JPEG-LS": lambda: encoded(uid.JPEGLSLossless, imagecodecs.jpegls_encode(EYE)),
    "JPEG 2000": lambda: encoded(uid.JPEG2000Lossless, imagecodecs.jpeg2k_encode(EYE, codecformat="j2k")),
}


@pytest.mark.parametrize("kind", FILES)
def test_every_encoding_gives_the_same_pixels(kind):
    assert np.abs(decode(FILES[kind](), 400).astype(int) - EYE).mean() < 2


@pytest.mark.parametrize("kind", FILES)
def test_a_file_cut_in_half_is_refused_not_padded(kind):
    content = FILES[kind]()
    with pytest.raises(Unreadable):
        decode(content[: len(content) // 2], 400)


@pytest.mark.parametrize("kind", FILES)
def test_a_damaged_file_is_read_or_refused_and_nothing_else(kind):
    content, chance, refused = FILES[kind](), random.Random(kind), 0
    for _ in range(25):
        damaged = bytearray(content)
        for _ in range(6):
            damaged[chance.randrange(chance.choice([60, 900]))] = chance.randrange(256)
        try:
            assert crop_fundus(decode(bytes(damaged), 400), 400).dtype == np.uint8
        except Refusal:
            refused += 1
    assert refused


@pytest.mark.parametrize("side", [9000, 60000])
def test_a_pixel_bomb_is_refused_from_its_header(side):
    header = b"IHDR" + struct.pack(">IIBBBBB", side, side, 8, 2, 0, 0, 0)
    png = b"\x89PNG\r\n\x1a\n\0\0\0\r" + header + struct.pack(">I", zlib.crc32(header)) + b"\0\0\0\0IDAT"
    for bomb in (png, encoded(uid.ExplicitVRLittleEndian, b"\0\0", Rows=side, Columns=side)):
        with pytest.raises(TooLarge, match="64 megapixels"):
            decode(bomb, 400)


def test_a_compressed_frame_cannot_unpack_to_more_than_the_instance_declares():
    with pytest.raises(Unreadable):
        decode(encoded(uid.JPEG2000Lossless, imagecodecs.jpeg2k_encode(EYE), Rows=100, Columns=100), 400)

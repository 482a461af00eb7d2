"""Screening was trained on none of these pictures."""

import numpy as np
import pytest
import skimage.data
from PIL import Image, ImageDraw, ImageEnhance, ImageFilter, ImageOps

from retinue_imaging.fingerprint import find_twin, fingerprint
from retinue_imaging.fundus import WORKING_SIDE, NotAFundus, Ungradable, crop_fundus
from retinue_imaging.reading import decode, pictures_in
from retinue_imaging.screening import Sight, screen
from tests.support.photographs import normal_eye, saved, split_of


def cropped(content):
    return crop_fundus(decode(content, WORKING_SIDE), WORKING_SIDE)


def through_a_fundus_camera(picture):
    field = Image.new("L", (500, 500))
    ImageDraw.Draw(field).ellipse((10, 10, 490, 490), fill=255)
    return Image.composite(picture.convert("RGB").resize(field.size), Image.new("RGB", field.size), field)


def sample(name, box=None):
    return Image.fromarray(getattr(skimage.data, name)()).crop(box)


def angiogram():
    return ImageOps.colorize(
        ImageOps.autocontrast(ImageOps.invert(normal_eye().getchannel("G")), 15), "black", "#e0f0ff"
    )


def oct_slice():
    """Drawn: speckled layers that dip at the fovea, in false colour."""
    rows, columns = np.mgrid[-1:1:400j, -1:1:400j]
    depth = rows + 0.2 - 0.15 * np.exp(-((columns / 0.15) ** 2)) * (rows < 0)
    echo = np.interp(depth, np.linspace(0, 0.6, 8), [0.05, 0.9, 0.4, 0.7, 0.3, 1, 0.5, 0.05])
    grey = Image.fromarray((echo * np.random.default_rng(0).gamma(6, 40, echo.shape)).clip(0, 255).astype(np.uint8))
    return ImageOps.colorize(grey, "#200800", "yellow", "red")


OTHER_THINGS = {
    "an OCT slice": oct_slice,
    "a cat's eye": lambda: sample("chelsea", (120, 65, 225, 165)),
    "a woman's eye": lambda: sample("astronaut", (182, 80, 224, 122)),
    "a face": lambda: sample("astronaut", (160, 50, 290, 190)),
    "coffee": lambda: sample("coffee"),
    "histology": lambda: sample("immunohistochemistry"),
    "a letter on orange paper": lambda: ImageOps.colorize(sample("page"), "black", "#f0a060"),
    "a tinted angiogram": angiogram,
}


@pytest.mark.parametrize(
    "framed", [through_a_fundus_camera, lambda picture: picture.resize((500, 400))], ids=["round", "whole"]
)
@pytest.mark.parametrize("name", OTHER_THINGS)
def test_a_photograph_of_something_else_is_turned_away(name, framed):
    with pytest.raises(NotAFundus):
        screen(cropped(saved(framed(OTHER_THINGS[name]()))))


def lidded():
    picture = normal_eye().copy()
    picture.paste(picture.crop((0, 0, 400, 320)).point(lambda value: 14 * (value > 20)))
    return picture


@pytest.mark.parametrize(
    ("spoilt", "advice"),
    [
        (lambda: ImageEnhance.Brightness(normal_eye()).enhance(4), "Lower the flash"),
        (lambda: normal_eye().filter(ImageFilter.BoxBlur(20)), "Focus"),
        (lidded, "lid"),
    ],
    ids=["glare", "blur", "lid"],
)
def test_a_useless_photograph_says_what_to_change(spoilt, advice):
    with pytest.raises(Ungradable, match=advice):
        screen(cropped(saved(spoilt())))


def test_infants_are_told_from_adults_also_on_cameras_that_it_never_saw(data):
    infants = [row["path"] for row in split_of(data / "infant", "test")] + sorted(data.glob("infant/plus/*.jpg"))
    assert [file.name for file in infants if screen(cropped(file.read_bytes())) is not Sight.INFANT] == []
    assert {screen(cropped(file.read_bytes())) for file in pictures_in(data / "originals")} == {Sight.ADULT}


def test_a_fingerprint_survives_saving_again_and_differs_between_eyes(data):
    files = [row["path"] for row in split_of(data / "resident", "train")[:40]]
    prints = np.array([np.frombuffer(fingerprint(cropped(file.read_bytes())), np.uint8) for file in files])
    for row, file in enumerate(files):
        again = fingerprint(cropped(saved(ImageOps.scale(Image.open(file), 1.7), quality=75)))
        assert find_twin(prints, again) == row
        assert find_twin(np.delete(prints, row, axis=0), again) is None

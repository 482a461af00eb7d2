import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageDraw

from retinue_imaging.fundus import Ungradable, crop_fundus, equalised, find_field
from retinue_imaging.reading import decode
from tests.support.photographs import black, letter, normal_eye, pixels_of


def framed(width, height, left, top, diameter, surround=0, gain=1.0):
    frame, disc = Image.new("RGB", (width, height), (surround,) * 3), Image.new("L", (diameter, diameter))
    ImageDraw.Draw(disc).ellipse((0, 0, diameter - 1, diameter - 1), fill=255)
    retina = normal_eye().crop((70, 70, 330, 330)).resize((diameter, diameter)).point(lambda value: value * gain)
    frame.paste(retina, (left, top), disc)
    return frame


@given(st.integers(420, 560), st.integers(0, 180), st.sampled_from([(0, 1), (0, 0.15), (24, 1), (255, 1)]))
def test_the_circle_is_found_wherever_it_lies_and_however_it_is_cut_or_lit(diameter, left, lighting):
    top = (480 - diameter) // 2
    field = find_field(np.asarray(framed(750, 480, left, top, diameter, *lighting)))
    assert field.centre * (750, 480) == pytest.approx([left + diameter / 2, top + diameter / 2], abs=5)
    assert field.radii * (750, 480) == pytest.approx([diameter / 2] * 2, rel=0.03)


@pytest.mark.parametrize("diameter", [400, 560])
def test_a_label_that_touches_the_rim_is_masked(diameter):
    frame = framed(750, 480, 100, (480 - diameter) // 2, diameter)
    rows, columns = np.indices((480, 750))
    pixels = np.array(frame)
    pixels[
        (np.hypot(rows - 240, columns - 100 - diameter / 2) > diameter / 2)
        & (rows < 110)
        & (columns < 260)
        & (columns > 20)
    ] = (0, 0, 255)
    assert crop_fundus(pixels, 448)[..., 2].max() < 200


@pytest.mark.parametrize("rows", [slice(0, 40), slice(440, 480)])
@pytest.mark.parametrize("colour", [(255, 255, 255), (0, 0, 255)])
def test_a_banner_across_the_picture_is_cut_off(rows, colour):
    pixels = np.array(framed(750, 480, 100, -20, 520))
    pixels[rows] = colour
    fundus = crop_fundus(pixels, 448)
    assert fundus[..., 2].max() < 200
    assert fundus.any(axis=2).mean() > 0.65


def test_a_fundus_that_fills_the_frame_is_kept():
    assert crop_fundus(np.asarray(normal_eye().crop((80, 90, 320, 300))), 448).shape[:2] == (236, 236)


def test_clahe_raises_contrast_and_leaves_the_surround_black():
    fundus = crop_fundus(np.asarray(normal_eye()), 224)
    prepared = equalised(fundus, 224)
    assert prepared[60:160, 60:160, 1].std() > 1.15 * fundus[60:160, 60:160, 1].std()
    assert prepared[:25, :25].max() == 0


@pytest.mark.parametrize(
    ("pixels", "reason"),
    [
        (pixels_of(black()), "lens cap"),
        (pixels_of(letter()), "right file|no colour"),
        (np.asarray(normal_eye().convert("L").convert("RGB")), "no colour"),
        (np.asarray(normal_eye(64)), "full-size"),
        (np.random.default_rng(0).integers(0, 256, (300, 300, 3), dtype=np.uint8), "right file"),
    ],
    ids=["black", "letter", "angiogram", "thumbnail", "noise"],
)
def test_what_shows_no_fundus_is_ungradable_with_a_reason(pixels, reason):
    with pytest.raises(Ungradable, match=reason):
        crop_fundus(pixels, 448)


def test_each_full_size_original_fills_its_crop_and_loses_no_retina(data):
    for file in (data / "originals").iterdir():
        pixels = decode(file.read_bytes(), 448)
        field, fundus = find_field(pixels), crop_fundus(pixels, 448)
        kept = (fundus.max(axis=2) > 25).mean() * (2 * field.radii).prod()
        assert kept == pytest.approx((pixels.max(axis=2) > 25).mean(), rel=0.07), file.name
        assert (fundus[224].max(axis=1) > 0).mean() > 0.97, file.name

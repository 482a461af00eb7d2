"""Whether a cropped picture is one that the adult model should read. A small network of its own decides, at intake."""

from enum import StrEnum
from functools import cache, partial
from pathlib import Path

from retinue_imaging.fundus import NotAFundus, Ungradable
from retinue_imaging.pixels import Pixels
from retinue_imaging.raster import resized
from retinue_imaging.runtime import open_network

SCREENING_NETWORK = Path(__file__).with_name("screening.onnx")
SCREENING_SIDE = 160
INFANT_NOTE = "It is an infant's fundus, which the adult model does not read. The attending names the diagnosis."


class Sight(StrEnum):
    """In the order of the network's outputs."""

    ADULT = "adult"
    INFANT = "infant"
    SOMETHING_ELSE = "something else"
    GLARE = "glare"
    SHADOW = "shadow"
    BLUR = "blur"


_FAULTS = {
    Sight.GLARE: "Glare washes out the fundus. Lower the flash or move the camera back, then retake it.",
    Sight.SHADOW: "Most of the fundus is in shadow. Centre the pupil and hold the lid clear, then retake it.",
    Sight.BLUR: "The picture is too blurred to read. Focus on the vessels with the patient still, then retake it.",
}
_network = cache(partial(open_network, SCREENING_NETWORK, core_each=True))


def screen(fundus: Pixels) -> Sight:
    """An adult's or an infant's. Anything else is `Ungradable`."""
    (scores,) = _network()(resized(fundus, SCREENING_SIDE, SCREENING_SIDE))
    sight = list(Sight)[int(scores.argmax())]
    if sight is Sight.SOMETHING_ELSE:
        raise NotAFundus(
            "The picture is not a colour photograph of the retina. "
            "Check that the right file was sent, and not an outer eye, a scan or a document."
        )
    if sight in _FAULTS:
        raise Ungradable(_FAULTS[sight])
    return sight

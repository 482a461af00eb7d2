"""From a file to a rating, with no server: what `retinue diagnose` prints and `retinue evaluate` measures."""

from functools import partial
from pathlib import Path

from retinue_core.bundle import Bundle
from retinue_core.events import Rating
from retinue_difficulty.few_shot import shipped_suggester
from retinue_difficulty.rater import rate
from retinue_imaging.fundus import DECODED_SIDE, WORKING_SIDE, Ungradable, crop_fundus
from retinue_imaging.pixels import Pixels
from retinue_imaging.reading import decode, identity_of, read_file
from retinue_imaging.runtime import open_network
from retinue_imaging.screening import INFANT_NOTE, Sight, screen
from retinue_inference.network import Network


class Infant(Ungradable):
    """Nothing is wrong with the photograph."""


class Diagnoser:
    def __init__(self, bundle: Bundle, photographs: int = 1, device: str = "cpu") -> None:
        """A core for each of many `photographs` beats all the cores on each in turn."""
        self.network = Network(bundle, partial(open_network, device=device, core_each=photographs > 1))
        self.bundle, self.suggester = bundle, shipped_suggester(bundle)

    def __call__(self, fundus: Pixels) -> Rating:
        return rate(self.bundle, self.network.read(fundus), self.suggester)


def adult_fundus(file: Path) -> Pixels:
    content = read_file(file)
    fundus = crop_fundus(decode(content, DECODED_SIDE), WORKING_SIDE)
    if identity_of(content).is_an_infants(None) or screen(fundus) is Sight.INFANT:
        raise Infant(INFANT_NOTE)
    return fundus

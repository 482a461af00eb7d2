"""From the files of an infant's eye to its findings, with no server: what `retinue rop` prints and measures."""

from collections.abc import Sequence
from pathlib import Path

from retinue_core.errors import Refusal
from retinue_core.rop.findings import Findings
from retinue_core.vocabulary import Eye
from retinue_imaging.fundus import Ungradable, crop_fundus
from retinue_imaging.pixels import Pixels
from retinue_imaging.reading import decode, identity_of, read_file
from retinue_imaging.rop.examination import Examined, check_count, examine
from retinue_imaging.rop.landmarks import LANDMARKS_NETWORK, VIEW_SIDE
from retinue_imaging.runtime import open_network
from retinue_imaging.screening import Sight, screen
from retinue_models.cores import on_every_core

ADULT_NOTE = "It looks like an adult's fundus. `retinue diagnose` reads those."


class Examiner:
    def __init__(self, stager: Path | None = None, device: str = "cpu", landmarks: Path | None = None) -> None:
        self._landmarks = open_network(landmarks or LANDMARKS_NETWORK, device, core_each=True)
        self._stager = open_network(stager, device, core_each=True) if stager else None

    def view(self, fundus: Pixels) -> Examined:
        return Examined.by(self._landmarks, self._stager, fundus)

    def __call__(self, files: Sequence[Path], eye: Eye) -> tuple[Findings, Pixels, dict[str, str]]:
        """With the panorama, and why any file was left out."""
        files = list(dict.fromkeys(files))
        check_count(len(files))
        views, left_out, infants, sides = {}, {}, 0, set[Eye]()
        for file, read in zip(files, on_every_core(self._read, files), strict=True):
            if isinstance(read, Refusal):
                left_out[str(file)] = str(read)
            else:
                views[str(file)], infants, sides = read[0], infants + read[1], sides | {read[2]} - {Eye.UNKNOWN}
        if not views:
            raise Refusal(
                " ".join(f"{name}: {why}" for name, why in list(left_out.items())[:3])
                or "No photographs were found there."
            )
        # One eye has one age, so a view that screening missed follows the rest.
        if 2 * infants < len(views):
            raise Ungradable(ADULT_NOTE)
        if len(sides | {eye} - {Eye.UNKNOWN}) > 1:
            raise Refusal("By their tags these are of both eyes. Give the views of one.")
        return *examine(views, next(iter(sides), eye)), left_out

    def _read(self, file: Path) -> tuple[Examined, bool, Eye] | Refusal:
        try:
            content = read_file(file)
            fundus, identity = crop_fundus(decode(content, VIEW_SIDE), VIEW_SIDE), identity_of(content)
            is_infant = identity.is_an_infants(None) or screen(fundus) is Sight.INFANT
            return self.view(fundus), is_infant, identity.eye
        except Refusal as refusal:
            return refusal

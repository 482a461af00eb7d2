"""The bundle's network, and what is made of its outputs."""

from retinue_core.bundle import NETWORK, Bundle, Vector, differential
from retinue_core.events import Reading
from retinue_imaging.fingerprint import fingerprint
from retinue_imaging.fundus import equalised, like_the_training_set
from retinue_imaging.layers import heat_map
from retinue_imaging.pixels import Pixels
from retinue_imaging.runtime import Runtime, open_network

OUTPUTS = ["logits", "embedding", "maps"]


class Network:
    def __init__(self, bundle: Bundle, runtime: Runtime = open_network) -> None:
        self._bundle, self._forward = bundle, runtime(bundle.folder / NETWORK)

    def outputs(self, fundus: Pixels) -> list[Vector]:
        """Of a cropped fundus. Several threads may call at once."""
        return self._forward(equalised(like_the_training_set(fundus), self._bundle.manifest.input_side))

    def read(self, fundus: Pixels) -> Reading:
        manifest = self._bundle.manifest
        logits, embedding, maps = self.outputs(fundus)
        chances = self._bundle.probabilities(logits, embedding)
        probabilities, conditions = (
            dict(zip(manifest.conditions, chances.tolist(), strict=True)),
            manifest.predicted(chances),
        )
        shown = differential(probabilities, conditions)
        return Reading(
            probabilities=probabilities,
            conditions=conditions,
            embedding=embedding.tolist(),
            heat_maps={code: heat_map(maps[manifest.conditions.index(code)]) for code in shown},
            fingerprint=fingerprint(fundus),
        )

"""Why the model proposes what it does, as layers to lay over a photograph."""

from base64 import b64decode

from retinue_core.contracts.inference import Signs
from retinue_core.errors import NotFound
from retinue_gateway.clinic import Clinic, Peers
from retinue_gateway.tables import Custody, Photograph
from retinue_imaging.layers import Layer, heat_layer, signs_layer


def heat_map(clinic: Clinic, photograph_id: str, condition: str) -> Layer:
    with clinic.database.reading() as session:
        photograph = session.get(Photograph, photograph_id)
        if not (photograph and photograph.rating and (heat := (photograph.heat_maps or {}).get(condition))):
            raise NotFound("No such heat map. A photograph has one for each condition of its differential.")
    return heat_layer(b64decode(heat))


def signs(clinic: Clinic, peers: Peers, photograph_id: str) -> Layer:
    with clinic.database.reading() as session:
        photograph = session.get(Photograph, photograph_id)
        if not (photograph and photograph.custody is Custody.FILED and photograph in photograph.case.for_the_model):
            raise NotFound("No such gradable photograph of an adult.")
    return outlined_signs(peers, photograph_id)


def outlined_signs(peers: Peers, photograph_id: str) -> Layer:
    return signs_layer(peers.inference.get(Signs, f"/photographs/{photograph_id}/signs").outlines)

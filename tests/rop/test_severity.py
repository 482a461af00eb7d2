from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from retinue_core.errors import Refusal
from retinue_core.rop.findings import Findings, Lesion, View
from retinue_core.rop.review import DrawnLesion, Review, assess
from retinue_core.rop.severity import STAGES, PlusGrade, Zone, etrop_type, label_of
from retinue_core.rop.zones import Zones, clock_hours

# Stages 1 to 3, without plus and with it, from the ETROP study's definitions.
ETROP = {
    "I": [("type 2", "type 1"), ("type 2", "type 1"), ("type 1", "type 1")],
    "II": [("below type 2", "below type 2"), ("below type 2", "type 1"), ("type 2", "type 1")],
    "III": [("below type 2", "below type 2")] * 3,
}
EVERYWHERE = [(0, 0), (1000, 0), (1000, 1000), (0, 1000)]


def eye(*lines, field=EVERYWHERE, disc=(500, 500)):
    lesions = [Lesion(id=f"L{number}", line=line, confidence=0.9, boxes={}) for number, line in enumerate(lines, 1)]
    views = [View(id="a", outline=field, ridge_score=1)]
    return Findings(
        size=(1000, 1000),
        views=views,
        disc=disc,
        disc_diameter=30,
        fovea=disc and (600, 500),
        lesions=lesions,
        plus=None,
    )


@pytest.mark.parametrize(("zone", "stage", "plus"), list(product(Zone, STAGES, (False, True))))
def test_every_combination_has_etrops_type_and_the_papers_label(zone, stage, plus):
    wide = zone.removeprefix("posterior ")
    kind = etrop_type(zone, stage, plus=plus, aggressive=False)
    assert kind == ("no ROP" if stage == 0 else "detachment" if stage > 3 else ETROP[wide][stage - 1][plus])
    papers_severe = stage > 0 and (
        wide == "I" or (wide == "II" and (stage == 3 or (stage == 2 and plus))) or stage >= 4
    )
    assert label_of(kind) == ("severe" if papers_severe else "mild" if stage else "no ROP")
    assert etrop_type(zone, stage, plus=plus, aggressive=True) == ("detachment" if stage > 3 else "type 1")


@pytest.mark.parametrize(
    ("across", "zone"), [(699, "I"), (701, "posterior II"), (759, "posterior II"), (761, "II"), (999, "II")]
)
def test_zone_one_is_twice_the_foveas_distance_and_posterior_two_adds_two_discs(across, zone):
    assert Zones((500, 500), (600, 500), 30).zone_of([(across, 100), (across, 900)]) == zone


def test_clock_hours_run_clockwise_from_the_top():
    assert clock_hours((0, 0), [(0, -5)]) == [12]
    assert clock_hours((0, 0), [(10, -6), (10, 6)]) == [2, 3, 4]
    assert clock_hours((0, 0), [(-10, 0)]) == [9]


def test_no_ridge_found_never_means_no_rop_until_a_doctor_says_so():
    found = assess(eye(), Review(plus="none"))
    assert (found.zone, found.stage, found.severity, len(found.possible.possible_types)) == (*["undetermined"] * 3, 5)
    assert assess(eye(), Review(no_rop=True)).severity == "no ROP"
    with pytest.raises(Refusal, match="cannot be free"):
        assess(eye([(900, 500)]), Review(no_rop=True))


def test_the_range_narrows_as_the_doctor_decides():
    findings = eye([(900, 400), (900, 600)], [(720, 500)])
    steps = [{}, {"stages": {"L1": 2}}, {"rejected": ["L2"]}, {"plus": "pre-plus"}]
    found = [
        assess(findings, Review(**{name: value for step in steps[:done] for name, value in step.items()}))
        for done in range(1, 5)
    ]
    assert [(one.zone, one.stage, len(one.possible.possible_types), one.severity) for one in found] == [
        ("posterior II", "undetermined", 5, "undetermined"),
        ("posterior II", "undetermined", 4, "undetermined"),
        ("II", 2, 2, "undetermined"),
        ("II", 2, 1, "mild"),
    ]


def test_what_was_not_photographed_or_not_placed_may_be_more_posterior():
    mild = Review(stages={"L1": 1}, plus="none")
    temporal_only = assess(eye([(900, 500)], field=[(450, 0), (1000, 0), (1000, 1000), (450, 1000)]), mild)
    assert (temporal_only.zone, temporal_only.severity, temporal_only.hours_unseen) == (
        "II",
        "undetermined",
        [7, 8, 9, 10, 11],
    )
    assert assess(eye([(900, 500)], disc=None), mild).zone == "undetermined"
    assert assess(eye([(900, 500)], disc=None), mild.model_copy(update={"zone": Zone.THREE})).severity == "mild"


def test_a_vascular_border_sets_the_zone_and_moving_the_fovea_moves_it():
    border = Review(stages={"L1": 2}, plus="none", drawn=[DrawnLesion(line=[(500, 330)], stage=0)])
    assert (assess(eye([(900, 500)]), border).zone, assess(eye([(900, 500)]), border).etrop) == ("I", "type 2")
    assert assess(eye([(900, 500)]), Review(fovea=(710, 500))).zone == "I"


@given(
    st.none() | st.sampled_from(STAGES),
    st.none() | st.sampled_from(PlusGrade),
    st.none() | st.sampled_from(Zone),
    st.booleans(),
)
def test_plus_aggressive_rop_and_detachment_are_always_urgent_and_deciding_never_widens_the_range(
    stage, plus, zone, aggressive
):
    findings = eye([(900, 500)])
    found = assess(
        findings, Review(stages={} if stage is None else {"L1": stage}, plus=plus, zone=zone, aggressive=aggressive)
    )
    assert found.urgent or not (plus == "plus" or aggressive or (stage or 0) >= 4)
    assert set(found.possible.possible_types) <= set(
        assess(findings, Review(zone=zone, aggressive=aggressive)).possible.possible_types
    )

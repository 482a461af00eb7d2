"""Close-ups of a real photograph, under a heat map whose peak is known."""

from dataclasses import replace

import numpy as np
import pytest

from retinue_core.curriculum import GRADED
from retinue_imaging.raster import encode_jpeg
from retinue_models.datasets.resident_set import read_examples
from retinue_models.training.close_ups import CloseUps
from retinue_models.training.photographs import load_photographs

NORMAL, DRUSEN, LASER, DR = map(GRADED.index, ("C0", "C14", "C29", "DR"))


@pytest.fixture(scope="module")
def normal(data):
    examples = read_examples(data / "resident", "train")
    return load_photographs([next(one for one in examples if one.conditions == {"C0"} and one.dr_grade == 0)])


def drawn(photographs, maps, count=100):
    close_ups, random = CloseUps(photographs, np.full((1, 19), 0.02), maps), np.random.default_rng(0)
    return [close_ups.draw(0, 384, random) for _ in range(count)]


def test_a_close_up_teaches_a_condition_only_if_it_shows_it(normal):
    fundus, maps = normal.fundus(0).copy(), np.zeros((1, 19, 24, 24))
    for column, (row, cell), colour in ((DRUSEN, (6, 7), (0, 0, 255)), (LASER, (16, 18), (0, 255, 0))):
        maps[0, column, row, cell] = 20
        top, left = (round((place + 0.5) * len(fundus) / 24) - 10 for place in (row, cell))
        fundus[top : top + 20, left : left + 20] = colour
    labels = np.isin(np.arange(19), [DRUSEN, LASER])[None]
    marked = replace(normal, crops=np.array([encode_jpeg(fundus)], object), labels=labels, grades=np.array([-1]))
    views = drawn(marked, maps)
    for column, channel in ((DRUSEN, 2), (LASER, 1)):
        taught = [view.astype(int) for view, targets, known in views if known[column] and targets[column]]
        assert 25 < len(taught) < 75
        assert np.mean([(view[..., channel] - view[..., 0]).max() > 80 for view in taught]) > 0.9
    assert all(view.shape == (160, 160, 3) and known[DR] and not targets[DR] for view, targets, known in views)
    assert all(known[NORMAL] for _, _, known in views if known[DRUSEN] or known[LASER])


def test_planted_bleeds_make_a_normal_eye_teach_retinopathy_and_nothing_else(normal):
    views = drawn(normal, np.zeros((1, 19, 24, 24)))
    with_bleeds = [(targets, known) for _, targets, known in views if targets[DR]]
    assert 10 < len(with_bleeds) < 40
    assert all(not targets[NORMAL] and set(np.flatnonzero(known)) == {NORMAL, DR} for targets, known in with_bleeds)
    assert all(targets[NORMAL] and known.all() for _, targets, known in views if not targets[DR])


def test_a_set_that_grades_retinopathy_alone_teaches_no_other_condition(normal):
    only_dr = (np.arange(19) == DR)[None]
    mild = replace(normal, labels=only_dr, known=only_dr, grades=np.array([1]))
    for _, targets, known in drawn(mild, np.zeros((1, 19, 24, 24)), 10):
        assert (targets[DR], np.flatnonzero(known).tolist()) == (0.5, [DR])

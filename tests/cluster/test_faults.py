from contextlib import closing

import pytest
from sqlalchemy import text

from retinue_cli.databases import open_database
from retinue_core.objects import fundus_key
from tests.support.fault_run import check, cluster_under_test, push, settings_of
from tests.support.servers import cluster_folder, need_cluster

PLANTED = {
    "grade lost in the portfolio": (
        "portfolio",
        "UPDATE marks SET grade = grade {} 1 WHERE id = (SELECT min(id) FROM marks)",
        "-+",
    ),
    "grade lost in the allocator": (
        "allocator",
        "UPDATE grades SET value = value {} 1 WHERE id = (SELECT min(id) FROM grades)",
        "-+",
    ),
    "not equal to the grades": (
        "portfolio",
        "UPDATE encounters SET grade = grade {} 1 WHERE id = (SELECT min(id) FROM encounters)",
        "-+",
    ),
    "counts differ": ("portfolio", "UPDATE tallies SET cases = cases {} 1", "+-"),
    "stuck unassigned": (
        "gateway",
        "UPDATE assignments SET withdrawn = {} WHERE id = (SELECT min(id) FROM assignments)",
        ("true", "false"),
    ),
    "assigned twice": (
        "gateway",
        "{}",
        (
            "INSERT INTO assignments SELECT 'twin', revision, case_id, resident_id, reason, withdrawn "
            "FROM assignments LIMIT 1",
            "DELETE FROM assignments WHERE id = 'twin'",
        ),
    ),
}


@pytest.fixture(scope="module")
def run():
    need_cluster()
    with cluster_folder() as folder, cluster_under_test(folder) as (cluster, wires, remote):
        yield cluster, remote, push(cluster, wires, remote, cases=48)


def test_nothing_is_lost_doubled_or_stuck_whatever_is_killed(run):
    acknowledged = run[2]
    assert (len(acknowledged.photographs), len(acknowledged.grades), len(set(acknowledged.faults))) == (48, 48, 11)
    assert check(*run) == []


@pytest.mark.parametrize("fault", PLANTED)
def test_the_checker_catches_a_fault_planted_in_a_database(run, fault):
    service, statement, (planting, mending) = PLANTED[fault]
    with closing(open_database(settings_of(run[0])[0], service)) as database:
        with database.writing() as session:
            session.execute(text(statement.format(planting)))
        found = check(*run)
        with database.writing() as session:
            session.execute(text(statement.format(mending)))
    assert found
    assert all(fault in line for line in found)


def test_the_checker_catches_a_photograph_that_is_gone(run):
    objects, lost = settings_of(run[0])[1], next(iter(run[2].photographs))
    content = objects.get(fundus_key(lost))
    objects.delete(fundus_key(lost))
    found = check(*run)
    objects.put(fundus_key(lost), content)
    assert found == [f"photograph lost: {lost}"]

"""The whole fault run, with two replicas of each service: python -m benchmarks.fault_run [CASES [ROUNDS]]"""

import sys
import time

from tests.support.fault_run import check, cluster_under_test, push
from tests.support.servers import cluster_folder


def main(cases=2000, rounds=2):
    with cluster_folder() as folder, cluster_under_test(folder) as (cluster, wires, remote):
        began = time.monotonic()
        acknowledged = push(cluster, wires, remote, cases, rounds, tell=lambda line: print(line, flush=True))
        wrong = check(cluster, remote, acknowledged)
    print(
        f"{len(acknowledged.photographs)} photographs, {len(acknowledged.grades)} grades, "
        f"{len(acknowledged.faults)} faults, {time.monotonic() - began:.0f} s"
    )
    print("\n".join(wrong[:50]) or "Nothing lost, assigned twice or stuck, and the teaching files equal the grades.")
    sys.exit(bool(wrong))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))

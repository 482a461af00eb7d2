"""The embedded server's memory over 10,000 cases, each read and validated: python -m benchmarks.long_run DATA"""

import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image

from benchmarks.every_path import push_two_gigabytes, send
from tests.support.photographs import saved, split_of
from tests.support.processes import Server, eventually
from tests.support.remote import Remote

CASES, ROUND, RESIDENTS = 10_000, 1000, 20


def main(data, folder):
    jpegs = [saved(Image.open(row["path"]), quality=92) for row in split_of(data / "resident", "test")[:ROUND]]
    with Server(folder / "log", "serve", "--data-dir", folder / "data", "--port", 0) as server:
        remote, began = Remote.at(server.url, folder / "data"), time.perf_counter()
        for _ in range(RESIDENTS):
            remote.resident()

        def see(number):
            remote.validate(send(remote, jpegs[number % ROUND], str(number))["case_id"], "DR")

        for start in range(0, CASES, ROUND):
            with ThreadPoolExecutor(4) as senders:
                list(senders.map(see, range(start, start + ROUND)))
            eventually(lambda: time.sleep(1) or remote.quiet(), 600)
            print(f"| {start + ROUND:,} | {time.perf_counter() - began:.0f} s | {server.peak_megabytes:.0f} MB |")
        push_two_gigabytes(remote, min((data / "originals").glob("*.jpg")).read_bytes())
        print(f"| And a 2 GB push | | {server.peak_megabytes:.0f} MB |")


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        main(Path(sys.argv[1]).resolve(), Path(scratch))

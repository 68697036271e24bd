"""Kill `tehon grade --inline` at random moments, and check that every document and record is whole.

    python benchmarks/kills.py [--kills 100]

The judge is a command that answers at once, so that most of a run is spent storing and writing. POSIX only.
"""

import argparse
import shlex
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from random import Random

from generated import generate

import tehon
from tehon.documents.document import Document
from tehon.inline.strip import without_grade
from tehon.records.record import decode_record

# Its message differs on each call, so that every run writes every file anew.
JUDGE = r"""sed -n "s/^\[VIEWPOINT .*\]$/&\nLEVEL: 3\nFINDING minor line=9: Call $$.\n[END VIEWPOINT]/p" """


def snapshot(root):
    return {
        path: path.read_bytes() for path in (*root.glob("kind-*/*.md"), *root.glob(".tehon/grades/*.json"))
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--kills", type=int, default=100)
    kills, rng, mid_run = parser.parse_args().kills, Random(0), 0
    with tempfile.TemporaryDirectory() as scratch:
        root = generate(Path(scratch), 30)
        originals = snapshot(root)
        grade = [
            sys.executable,
            "-m",
            "tehon",
            "grade",
            root,
            "--inline",
            "--jobs",
            "4",
            "--quiet",
            "--fresh",
        ]
        started = time.perf_counter()
        subprocess.run([*grade, "--judge", f"command:sh -c {shlex.quote(JUDGE)}"], check=True)
        whole_run = time.perf_counter() - started
        for number in range(kills):
            before = snapshot(root)
            command = [*grade, "--judge", f"command:sh -c {shlex.quote(JUDGE)} {number}"]
            with subprocess.Popen(command) as process:
                time.sleep(rng.uniform(0.2, 1.0) * whole_run)
                process.kill()
            after = snapshot(root)
            mid_run += process.returncode != 0 and after != before
            assert after.keys() == before.keys()
            for path, data in after.items():
                if path in originals:
                    assert without_grade(Document(path.name, data.decode())).encode() == originals[path], path
                else:
                    assert decode_record(data.decode(), path.name).score is not None, path
            assert not tehon.validate(root).problems
        left = len(list(root.rglob("*.tehon-tmp")))
        print(
            f"{kills} kills, {mid_run} of them between two writes: all whole. Temporary files left: {left}."
        )


if __name__ == "__main__":
    main()

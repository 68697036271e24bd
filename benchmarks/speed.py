"""Time and memory, start-up included, with other linters side by side on the same files.

    python benchmarks/speed.py [FOLDER...] [--scale] [--jobs] [--runs 5]

Each FOLDER is copied first. rumdl, markdownlint-cli2 and vale are run where they are on PATH. POSIX only.
"""

import argparse
import compileall
import os
import shutil
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path
from statistics import median

from generated import generate
from judges import in_parallel

import tehon

TEHON = [sys.executable, "-m", "tehon"]
JUDGING = (
    "import judges, sys, tehon; tehon.grade(sys.argv[1], judge=tehon.FunctionJudge('j', judges.approve))"
)
COLD, WARM = "grade, cold", "grade, warm, one changed"
PEERS = {
    "rumdl, cache off": ["rumdl", "check", "--no-cache", "."],
    "markdownlint-cli2": ["markdownlint-cli2", "**/*.md"],
    "Vale, built-in style": ["vale", "--no-global", "--no-exit", "--glob=*.md", "."],
}


def run_once(command, folder, **variables):
    """Wall time, CPU time, the peak memory of the largest process, and the exit code."""
    started = time.perf_counter()
    process = subprocess.Popen(
        command, cwd=folder, env=os.environ | variables, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    cpu = usage.ru_utime + usage.ru_stime
    return time.perf_counter() - started, cpu, usage.ru_maxrss / 1024, process.returncode


def measure(jobs, runs):
    """Prints and gives the median wall times. The jobs take turns, so that a slow minute slows them all."""
    rounds = [{label: job() for label, job in jobs.items()} for _ in range(runs)]
    walls = {}
    for label in jobs:
        *figures, codes = zip(*(samples[label] for samples in rounds), strict=True)
        walls[label], cpu, memory = map(median, figures)
        # A linter exits with 1 when it finds something. Anything else means that it did not do the whole job.
        odd = set(codes) - ({0, 1} if label in PEERS else {0})
        remark = f"  exit {odd}" if odd else ""
        print(
            f"  {label:<40}{walls[label]:>8.2f} s wall{cpu:>8.2f} s CPU{memory:>7.0f} MB{remark}", flush=True
        )
    return walls


def grading_jobs(root):
    def cold(command, **variables):
        shutil.rmtree(root / ".tehon", ignore_errors=True)
        return run_once(command, root, **variables)

    def after_an_edit(command):
        with edited.open("a", encoding="utf-8") as file:
            file.write(f"\nEdited at {time.time()}.\n")
        return run_once(command, root)

    edited = sorted(root.rglob("*.md"), key=lambda path: path.stat().st_size)[-50:][0]
    time.sleep(3)  # The cache rereads a file that is younger than a file system's clock tick.
    return {
        "API, cold": lambda: cold([sys.executable, "-c", "import tehon; tehon.grade()"]),
        "grade, cold, on one core": lambda: cold([*TEHON, "grade"], TEHON_CORES="1"),
        COLD: lambda: cold([*TEHON, "grade"]),
        WARM: lambda: after_an_edit([*TEHON, "grade"]),
        "grade ONE, warm": lambda: after_an_edit([*TEHON, "grade", edited]),
    }


def describe(name, root):
    sizes = [path.stat().st_size for path in root.rglob("*.md")]
    print(f"{name}: {len(sizes):,} files, {sum(sizes) / 1e6:.1f} MB")


def beside_peers(folder, scratch, runs):
    root = Path(shutil.copytree(folder, scratch / folder.name, copy_function=shutil.copyfile))
    for path in (root, *root.rglob("*")):
        path.chmod(0o755)
    (root / ".vale.ini").write_text("[*.md]\nBasedOnStyles = Vale\n")
    describe(folder.name, root)
    peers = {label: partial(run_once, it, root) for label, it in PEERS.items() if shutil.which(it[0])}
    walls = measure(grading_jobs(root) | peers, runs)
    for label in PEERS:
        if label in peers:
            cold, warm = (walls[label] / walls[ours] for ours in (COLD, WARM))
            print(f"  {label}: {cold:.2f} times tehon's cold wall time, {warm:.2f} times its warm")
        else:
            print(f"  {label}: not on PATH")


def at_scale(scratch, runs):
    def commands(*lines):
        return {line: partial(run_once, [*TEHON, *line.split()], root) for line in lines}

    for count in (1000, 10_000):
        root = generate(scratch / f"generated-{count}", count)
        describe("generated", root)
        measure(grading_jobs(root), runs)
        measure(commands("grade --random-reference --format html", "plan --random-reference"), 1)
        judging = [sys.executable, "-c", JUDGING, root]
        measure({"API, a judge that answers at once": partial(run_once, judging, Path(__file__).parent)}, 1)
        print("  and with the grades that it stored:")
        measure(commands("grade", "list --changed-only", "validate"), 1)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folders", nargs="*", type=Path)
    parser.add_argument("--scale", action="store_true", help="1,000 and 10,000 generated documents")
    parser.add_argument("--jobs", action="store_true", help="a judge that answers after a fixed delay")
    parser.add_argument("--runs", type=int, default=5)
    options = parser.parse_args()
    # As pip does on installing. An editable install may have no bytecode yet.
    compileall.compile_dir(Path(tehon.__file__).parent, quiet=1)
    with tempfile.TemporaryDirectory() as scratch:
        for folder in options.folders:
            beside_peers(folder.resolve(), Path(scratch), options.runs)
        if options.scale:
            at_scale(Path(scratch), options.runs)
        if options.jobs:
            in_parallel(Path(scratch))


if __name__ == "__main__":
    main()

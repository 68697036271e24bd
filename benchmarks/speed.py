"""Time and memory, start-up included, with other linters side by side on the same files.

    python benchmarks/speed.py [FOLDER...] [--scale] [--jobs] [--runs 3]

Each FOLDER is copied first. rumdl, markdownlint-cli2 and vale are run where they are on PATH. POSIX only.
"""

import argparse
import compileall
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from generated import generate

import tehon

TEHON = [sys.executable, "-m", "tehon"]
PEERS = {
    "rumdl, cache off": ["rumdl", "check", "--no-cache", "."],
    "markdownlint-cli2": ["markdownlint-cli2", "**/*.md"],
    "Vale, built-in style": ["vale", "--no-global", "--no-exit", "--glob=*.md", "."],
}


def measure(label, command, folder, runs, before=lambda: None):
    """Prints and gives the median wall time."""
    samples = []
    for _ in range(runs):
        before()
        started = time.perf_counter()
        process = subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        samples.append(
            (time.perf_counter() - started, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)
        )
        process.returncode = os.waitstatus_to_exitcode(status)
    wall, cpu, memory = map(median, zip(*samples, strict=True))
    # A linter exits with 1 when it finds something. Anything else means that it did not do the whole job.
    remark = (
        ""
        if process.returncode in ((0,) if command[0] == sys.executable else (0, 1))
        else f"  exit {process.returncode}"
    )
    print(f"  {label:<32}{wall:>8.2f} s wall{cpu:>8.2f} s CPU{memory:>7.0f} MB{remark}", flush=True)
    return wall


def cold_and_warm(root, runs):
    def forget():
        shutil.rmtree(root / ".tehon", ignore_errors=True)

    def edit():
        with edited.open("a", encoding="utf-8") as file:
            file.write(f"\nEdited at {time.time()}.\n")

    edited = sorted(root.rglob("*.md"), key=lambda path: path.stat().st_size)[-50:][0]
    time.sleep(3)  # The cache rereads a file that is younger than a file system's clock tick.
    measure("API, cold", [sys.executable, "-c", "import tehon; tehon.grade()"], root, runs, forget)
    cold = measure("tehon grade, cold", [*TEHON, "grade"], root, runs, forget)
    warm = measure("tehon grade, warm, one changed", [*TEHON, "grade"], root, runs, edit)
    measure("tehon grade ONE, warm", [*TEHON, "grade", edited], root, runs, edit)
    return cold, warm


def beside_peers(folder, scratch, runs):
    root = Path(shutil.copytree(folder, scratch / folder.name, copy_function=shutil.copyfile))
    for path in (root, *root.rglob("*")):
        path.chmod(0o755)
    (root / ".vale.ini").write_text("[*.md]\nBasedOnStyles = Vale\n")
    sizes = [path.stat().st_size for path in root.rglob("*.md")]
    print(f"{folder.name}: {len(sizes):,} files, {sum(sizes) / 1e6:.1f} MB")
    cold, warm = cold_and_warm(root, runs)
    for label, command in PEERS.items():
        if shutil.which(command[0]):
            wall = measure(label, command, root, runs if command[0] == "rumdl" else 1)
            print(f"  {'':<32}{wall / cold:>8.2f} x tehon's cold wall time, {wall / warm:.2f} x its warm")
        else:
            print(f"  {label:<32}not on PATH")


def at_scale(scratch, runs):
    for count in (1000, 10_000):
        root = generate(scratch / f"generated-{count}", count)
        print(
            f"generated: {count:,} files, {sum(it.stat().st_size for it in root.rglob('*.md')) / 1e6:.1f} MB"
        )
        cold_and_warm(root, runs)
        for arguments in (
            "grade --random-reference --format html",
            "plan --random-reference",
            "list --ungraded",
            "validate",
        ):
            measure(arguments.replace(" --random-reference", ""), [*TEHON, *arguments.split()], root, 1)


def in_parallel(scratch, documents=200, jobs=16, delay=2.0):
    def answer(plan):
        time.sleep(delay)
        names = re.findall(r"^\[VIEWPOINT (\S+)\]$", plan, re.MULTILINE)
        return "".join(f"[VIEWPOINT {name}]\nLEVEL: 4\n[END VIEWPOINT]\n" for name in names)

    root = generate(scratch / "parallel", documents)
    judge, references = tehon.FunctionJudge("slow", answer), tehon.References(random=True)
    report = tehon.grade(root, judge=judge, references=references, jobs=jobs)
    ideal = -(-documents // jobs) * delay
    done = sum(result.score is not None for result in report.documents)
    print(f"--jobs {jobs}, {done} documents, {delay} s a reply: {report.seconds:.1f} s, ideal {ideal:.1f} s")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folders", nargs="*", type=Path)
    parser.add_argument("--scale", action="store_true", help="1,000 and 10,000 generated documents")
    parser.add_argument("--jobs", action="store_true", help="a judge that answers after a fixed delay")
    parser.add_argument("--runs", type=int, default=3)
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

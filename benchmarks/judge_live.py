"""Runs lost on a real server: tehon's requests beside the embedded plan sent as one free-form request.

    python benchmarks/judge_live.py --judge ollama:MODEL --base-url URL --sample FOLDER:COUNT ...

Each sample is the COUNT smallest documents of at least --least bytes directly in FOLDER; FOLDER:COUNT:BYTES
sets its own least size. The repositories are copied, not changed. Both sides get the same reference.
"""

import argparse
import shutil
import tempfile
import time
from pathlib import Path

import tehon
from tehon.corpus.load import open_corpus
from tehon.errors import ContextOverflow, JudgeError
from tehon.judges import Request

REFERENCES = tehon.References(random=True, seed=1)
WHOLE = tehon.References(random=True, seed=1, view="full")


def sampled(sample, scratch, least):
    folder, count, *own = sample.split(":")
    source = open_corpus([Path(folder)]).root
    root = scratch / source.name
    if not root.exists():
        shutil.copytree(source, root, copy_function=shutil.copyfile)
    files = (root / Path(folder).resolve().relative_to(source)).glob("*.md")
    large_enough = (path for path in files if path.stat().st_size >= int(own[0] if own else least))
    return [
        (root, path) for path in sorted(large_enough, key=lambda it: (it.stat().st_size, it))[: int(count)]
    ]


def free_form(root, path, judge):
    """How it ended, and the seconds that it took."""
    (planned,) = tehon.plan(path, root=root, embed_documents=True, references=WHOLE, fresh=True).plans
    started = time.perf_counter()
    try:
        reply = judge.ask(
            Request(planned.id, (root / planned.plan).read_text(encoding="utf-8"), max_tokens=1000)
        )
        report = tehon.apply(
            path, root=root, reply=reply.text, by="free-form", plan=planned.plan, dry_run=True
        )
        ending = "refused" if report.errors else "complete"
    except ContextOverflow:
        ending = "too long"
    except JudgeError as error:
        ending = type(error).__name__
    return ending, time.perf_counter() - started


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--judge", required=True)
    parser.add_argument("--base-url", required=True)
    parser.add_argument("--sample", action="append", required=True)
    parser.add_argument("--least", type=int, default=1500)
    options = parser.parse_args()
    judge = tehon.open_judge(options.judge, base_url=options.base_url, timeout=1800)
    print(
        "document | bytes | complete | reference | parts | real quotes | requests | sent | cached | s | rerun"
    )
    with tempfile.TemporaryDirectory() as scratch:
        documents = [it for sample in options.sample for it in sampled(sample, Path(scratch), options.least)]
        for root, path in documents:
            report = tehon.grade(path, root=root, judge=judge, references=REFERENCES)
            (result,) = report.documents
            stored = result.grade.judgement
            lines = path.read_text(encoding="utf-8").split("\n")
            real = [it.quote in lines[it.line - 1] for it in (stored.findings if stored else ())]
            again = tehon.grade(path, root=root, judge=judge, references=REFERENCES).usage.requests
            usage = report.usage
            row = (
                *(path.name, path.stat().st_size, result.score is not None),
                *((stored.conditions.reference_view, stored.parts) if stored else ("-", "-")),
                *(f"{sum(real)}/{len(real)}", usage.requests, usage.prompt_tokens, usage.cached_tokens),
                *(round(report.seconds), again, *(error.message for error in report.errors)),
            )
            print(*row, sep=" | ", flush=True)
        print("document | free-form | s")
        for root, path in documents:
            ending, seconds = free_form(root, path, judge)
            print(path.name, ending, round(seconds), sep=" | ", flush=True)


if __name__ == "__main__":
    main()

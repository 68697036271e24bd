"""How often the rules cry wolf on good documents, and how many seeded defects they find.

    python benchmarks/rules_accuracy.py FOLDER [--kind NAME] [--sections A,B] [--rumdl PROGRAM] [--list]

Every document is left out of its own norm. The folder gets a .tehon/cache, so run it on a copy.
"""

import argparse
import json
import subprocess
import tempfile
from collections import Counter
from pathlib import Path
from random import Random

from tehon.calibration.seeding import CONTROLS, seed
from tehon.corpus.corpus import Corpus
from tehon.corpus.load import open_corpus
from tehon.documents.document import Document
from tehon.documents.sections import heading_key
from tehon.findings import Finding
from tehon.grades.arithmetic import compute_grade
from tehon.rubrics.load import built_in
from tehon.rules.check import RULES, check

DEFECTS = ("removed-section", "gutted-section", "placeholder", "repeated-paragraph", "split-table")
DRAWS = 3


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--kind", default="", help="seed only in kinds whose name starts so")
    parser.add_argument("--sections", help="headings to remove and gut (default: each norm's expected ones)")
    parser.add_argument("--rumdl", help="the rumdl program, to run on the same seeded copies")
    parser.add_argument("--list", action="store_true", help="print the majors to be read")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    corpus = open_corpus([arguments.folder], arguments.folder)
    rng = Random(arguments.seed)
    members = [path for path in corpus.selected if corpus.placement(path).role == "member"]
    documents = [corpus.document(path) for path in members]
    found = {document.path: check(document, corpus) for document in documents}
    report_alarms(corpus, found)
    good = [
        d
        for d in documents
        if corpus.is_good(d.path) and corpus.kind_of(d.path).name.startswith(arguments.kind)
    ]
    sections = arguments.sections and [heading_key(title) for title in arguments.sections.split(",")]
    report_defects(corpus, good, found, sections, arguments.rumdl, rng)
    report_controls(corpus, good, found, rng)
    report_padding(corpus, documents, found, rng)
    if arguments.list:
        list_majors(corpus, found, Random(arguments.seed))


def share(count: int, total: int) -> str:
    return f"{count}/{total} ({count / total:.1%})" if total else "none"


def report_alarms(corpus: Corpus, found: dict[str, list[Finding]]) -> None:
    good = [path for path in found if corpus.is_good(path)]
    flagged = [path for path in good if any(finding.serious for finding in found[path])]
    print(f"good documents with a major or blocker: {share(len(flagged), len(good))}")
    print(f"documents flagged, as major/any, of {len(good)} good and {len(found) - len(good)} others:")
    for rule in RULES:
        counts: Counter[tuple[bool, bool]] = Counter()
        for path, findings in found.items():
            if own := [finding for finding in findings if finding.rule == rule]:
                counts[corpus.is_good(path), False] += 1
                counts[corpus.is_good(path), True] += any(finding.serious for finding in own)
        print(
            f"  {rule:18}",
            *(f"{counts[is_good, True]}/{counts[is_good, False]}" for is_good in (True, False)),
        )


def report_defects(
    corpus: Corpus,
    good: list[Document],
    found: dict[str, list[Finding]],
    sections: list[str] | None,
    rumdl: str | None,
    rng: Random,
) -> None:
    print("seeded defects that get a new finding:")
    for name in DEFECTS:
        pairs = []
        for document in good:
            keys = sections or [s.key for s in corpus.norm_for(document).sections if s.expected]
            copies = (seed(name, document, rng, sections=keys) for _ in range(DRAWS))
            pairs += [
                (document, copy) for copy in {c.document.text: c.document for c in copies if c}.values()
            ]
        caught = sum(bool(tally(check(copy, corpus)) - tally(found[copy.path])) for _, copy in pairs)
        peer = f"  rumdl {share(caught_by_rumdl(rumdl, pairs), len(pairs))}" if rumdl and pairs else ""
        print(f"  {name:18} {share(caught, len(pairs))}{peer}")


def tally(findings: list[Finding]) -> Counter[tuple[str, str, str]]:
    return Counter((finding.rule, finding.cause, finding.severity) for finding in findings)


def caught_by_rumdl(program: str, pairs: list[tuple[Document, Document]]) -> int:
    """A copy counts where any of rumdl's rules fires more often than on the original."""
    with tempfile.TemporaryDirectory() as folder:
        for number, pair in enumerate(pairs):
            for side, document in enumerate(pair):
                Path(folder, f"{number}-{side}.md").write_bytes(document.text.encode())
        command = [program, "check", "--no-cache", "--no-config", "--output-format", "json", "."]
        output = subprocess.run(command, cwd=folder, capture_output=True, check=False).stdout
    fired: dict[str, Counter[str]] = {}
    for warning in json.loads(output):
        fired.setdefault(Path(warning["file"]).stem, Counter())[warning["rule"]] += 1
    return sum(
        bool(fired.get(f"{n}-1", Counter()) - fired.get(f"{n}-0", Counter())) for n in range(len(pairs))
    )


def ceiling(findings: list[Finding]) -> int:
    return compute_grade(built_in("en"), findings).ceiling


def report_controls(
    corpus: Corpus, good: list[Document], found: dict[str, list[Finding]], rng: Random
) -> None:
    print("harmless edits that lower the ceiling:")
    for name in CONTROLS:
        copies = [copy.document for document in good if (copy := seed(name, document, rng))]
        lowered = sum(ceiling(check(copy, corpus)) < ceiling(found[copy.path]) for copy in copies)
        print(f"  {name:20} {share(lowered, len(copies))}")


def report_padding(
    corpus: Corpus, documents: list[Document], found: dict[str, list[Finding]], rng: Random
) -> None:
    """Paragraphs go to the end of every section of each document that has findings to lose."""
    print("padding that raises the ceiling:")
    flawed = [document for document in documents if found[document.path]]
    for name in ("repeated", "copied"):
        raised = 0
        for document in flawed:
            donor = document if name == "repeated" else rng.choice(documents)
            paragraphs = [donor.visible[p.line - 1 : p.end] for p in donor.passages if p.kind == "paragraph"]
            lines = list(document.lines)
            for end in (
                sorted({section.end for section in document.sections}, reverse=True) if paragraphs else ()
            ):
                lines[end:end] = ["", *rng.choice(paragraphs), ""]
            padded = Document(document.path, "\n".join(lines))
            raised += ceiling(check(padded, corpus)) > ceiling(found[document.path])
        print(f"  {name:20} {share(raised, len(flawed))}")


def list_majors(corpus: Corpus, found: dict[str, list[Finding]], rng: Random) -> None:
    majors = [(path, finding) for path, findings in found.items() for finding in findings if finding.serious]
    on_drafts = [(path, finding) for path, finding in majors if not corpus.is_good(path)]
    for title, chosen in (
        ("every major on a good document", [(path, f) for path, f in majors if corpus.is_good(path)]),
        ("majors on other documents, drawn at random", rng.sample(on_drafts, min(50, len(on_drafts)))),
    ):
        print(f"{title}:")
        for path, finding in chosen:
            print(f"  {path}:{finding.line} {finding.message} | {finding.quote}")


if __name__ == "__main__":
    main()

"""Prompt tokens for a judged document: tehon's requests beside one embedded plan with the whole reference.

    python benchmarks/judge_tokens.py ROOT --under FOLDER --tokenizer tokenizer.json

No model runs. A stand-in judge finds nothing and counts what it is sent, with a real tokenizer. A server
evaluates only what follows the start that a request shares with the one before it, and so does the count.
Needs the `bench` extra.
"""

import argparse
import json
import shutil
import tempfile
from itertools import takewhile
from pathlib import Path
from random import Random

from tokenizers import Tokenizer

import tehon
from tehon.judges import Reply

# Context size, whether all viewpoints go in one request, and the view of the reference.
WAYS = [
    (8192, False, "digest"),
    (16_384, False, "digest"),
    (128_000, False, "digest"),
    (128_000, False, "full"),
    (128_000, True, "digest"),
    (128_000, True, "full"),
]


class CountingJudge:
    name = identity = "counting"
    structured = True
    trusted = False

    def __init__(self, count, size, together):
        self.count, self.size, self.together = count, size, together
        self.sent = self.evaluated = self.longest = 0
        self.previous = []

    def context_size(self):
        return self.size

    def ask(self, request):
        ids = self.count(chat(("system", request.shared), ("user", request.question)))
        self.sent += len(ids)
        pairs = zip(ids, self.previous, strict=False)
        self.evaluated += len(ids) - sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], pairs))
        self.longest = max(self.longest, len(ids) + request.max_tokens)
        self.previous = ids
        last_line = request.shared.rstrip().splitlines()[-2]
        answer = {"evidence": last_line[:20], "findings": []}
        return Reply(
            json.dumps(dict.fromkeys(request.schema["required"], answer) if request.joint else answer)
        )


def chat(*messages):
    turns = "".join(f"<|im_start|>{role}\n{text}<|im_end|>\n" for role, text in messages)
    return f"{turns}<|im_start|>assistant\n"


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("root", type=Path, help="a repository; it is copied, not changed")
    parser.add_argument("--under", default=".", help="the folder to sample from, relative to the root")
    parser.add_argument("--tokenizer", required=True)
    parser.add_argument("--documents", type=int, default=20)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    tokenizer = Tokenizer.from_file(options.tokenizer).compile()

    def count(text):
        return tokenizer.encode(text).ids

    with tempfile.TemporaryDirectory() as scratch:
        root = Path(shutil.copytree(options.root, Path(scratch, "copy"), copy_function=shutil.copyfile))
        names = tehon.select(root / options.under, root=root).paths
        paths = [root / name for name in Random(options.seed).sample(names, options.documents)]
        floor = sum(len(count(path.read_text(encoding="utf-8"))) for path in paths)
        whole = tehon.References(random=True, seed=options.seed, view="full")
        plans = tehon.plan(*paths, root=root, embed_documents=True, references=whole).plans
        embedded = sum(
            len(count(chat(("user", (root / it.plan).read_text(encoding="utf-8"))))) for it in plans
        )
        print(f"{len(paths)} documents. Floor, each target read once: {floor:,} tokens.")
        print(f"Embedded plans with the whole reference: {embedded:,} ({embedded / floor:.2f} x the floor).")
        print(
            "context  together  view    requests  evaluated  of embedded  x floor"
            "       sent  of embedded  longest  complete"
        )
        for size, together, view in WAYS:
            judge = CountingJudge(count, size, together)
            references = tehon.References(random=True, seed=options.seed, view=view)
            report = tehon.grade(*paths, root=root, judge=judge, references=references, fresh=True)
            complete = sum(result.score is not None for result in report.documents)
            print(
                f"{size:>7}  {together!s:8}  {view:6}  {report.usage.requests:>8}  {judge.evaluated:>9,}"
                f"  {judge.evaluated / embedded:>11.0%}"
                f"  {judge.evaluated / floor:>7.2f}  {judge.sent:>9,}  {judge.sent / embedded:>11.0%}"
                f"  {judge.longest:>7,}  {complete:>8}"
            )


if __name__ == "__main__":
    main()

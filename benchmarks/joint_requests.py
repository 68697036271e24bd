"""Calibrate `--together` with a model that has no API: each request is a file, and so is its reply.

    python benchmarks/joint_requests.py FOLDER PLANS

Answer each batch in PLANS/batches.json in a fresh context, save the JSON as ID.reply.md, and run again.
"""

import argparse
import json
from pathlib import Path

from msgspec.structs import replace

import tehon
from tehon.errors import ReplyPending
from tehon.judges.folder import FolderJudge
from tehon.judges.settings import Settings, Setup
from tehon.reports.calibration import render


class JointFolder(FolderJudge):
    structured = together = True

    def ask(self, request):
        if not request.joint:  # What is measured is the joint reply alone.
            raise ReplyPending("its joint reply is missing, or does not hold for every viewpoint.")
        schema = json.dumps(request.schema, ensure_ascii=False)
        text = (
            f"{request.shared}\n\n=== user message ===\n{request.question}\n\n"
            f"=== JSON schema of the reply ===\n{schema}\n"
        )
        return super().ask(replace(request, question=text))


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder")
    parser.add_argument("plans")
    options = parser.parse_args()
    judge = JointFolder(Setup(options.plans, None, Path.cwd(), Settings(f"folder:{options.plans}")))
    result = tehon.calibrate(options.folder, judges=[judge], arms=["none"], seed=1, sample=20)
    print(render(result, "text") if result.complete else f"Replies are due in {options.plans}.")


if __name__ == "__main__":
    main()

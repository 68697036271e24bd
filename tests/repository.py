"""A repository to run commands in, and judges that answer from a script."""

import json
import re

from click.testing import CliRunner
from disk import write
from fake_server import question, shared

import tehon
from tehon.cli.main import cli

VIEWPOINTS = [
    *("verifiability", "conformance", "conciseness", "readability", "terminology"),
    *("structure", "focus", "completeness", "consistency"),
]
# A proposed ADR in which the rules find nothing, one in which they do, and two good documents.
DRAFT = "adr/0010-return-uncollected-parcels.md"
GAPS = "adr/0008-rate-limit-carrier-requests.md"
GOOD = "adr/0003-use-eight-digit-pickup-codes.md"
RUNBOOK = "runbooks/release-stuck-door.md"


class Repository:
    def __init__(self, root):
        self.root = root

    def run(self, *arguments, input=None, exits=0):
        result = CliRunner().invoke(cli, [str(it) for it in arguments], input=input, catch_exceptions=False)
        assert result.exit_code == exits, result.output
        return result

    def json(self, *arguments, **options):
        return json.loads(self.run(*arguments, "--format", "json", **options).stdout)

    def graded(self, *arguments, **options):
        (document,) = self.json("grade", *arguments, **options)["documents"]
        return document

    def apply(self, reply, *arguments, path=DRAFT, by="agent", exits=0):
        command = ("apply", path, "--analysis-from", "-", "--by", by, *arguments)
        report = self.json(*command, input=reply, exits=exits)
        return report["documents"][0] if not exits else report

    def plan(self, *arguments, path=DRAFT):
        (planned,) = self.json("plan", path, *arguments)["plans"]
        return planned, self.read(planned["plan"])

    def read(self, path):
        return (self.root / path).read_text(encoding="utf-8")

    def write(self, path, text):
        write(self.root, {path: text})

    def edit(self, path, old, new):
        assert old in self.read(path)
        self.write(path, self.read(path).replace(old, new, 1))

    def line(self, text, path=DRAFT):
        return next(number for number, line in enumerate(self.read(path).split("\n"), 1) if text in line)

    def records(self):
        return [json.loads(self.read(file)) for file in sorted(self.root.glob(".tehon/grades/*.json"))]

    def documents(self):
        return {path: path.read_bytes() for path in self.root.glob("[!.]*/*.md")}


def reply(viewpoints=VIEWPOINTS, plan=None, **blocks):
    """A reply in markers: level 4 for each viewpoint, except where a block's text is given."""
    body = (f"[VIEWPOINT {it}]\n{blocks.get(it, 'LEVEL: 4')}\n[END VIEWPOINT]\n" for it in viewpoints)
    return (f"PLAN: {plan}\n" if plan else "") + "".join(body)


def asked(plan):
    return re.findall(r"^\[VIEWPOINT (\S+)\]$", plan, re.MULTILINE)


class Agent(tehon.FunctionJudge):
    """Answers each plan with the blocks that `script(plan)` gives, and keeps the plans."""

    def __init__(self, script=lambda plan: {}, name="agent", **options):
        self.plans = []

        def answer(plan):
            self.plans.append(plan)
            return reply(asked(plan), **script(plan))

        super().__init__(name, answer, **options)


def viewpoint_of(body):
    return question(body).split(":")[0].split()[-1]


def sound(body, *findings, **more):
    """A structured answer whose evidence is the last line of the target that was shown."""
    evidence = shared(body).rstrip().split("\n")[-2][:30]
    return json.dumps({"evidence": evidence, "findings": list(findings), **more})


def defect(quote, message="Say what is meant.", severity="major", **more):
    return {"quote": quote, "message": message, "severity": severity, **more}


def via(server, back_end="openai"):
    return "--judge", f"{back_end}:m", "--base-url", server.url


def judged_findings(document):
    return [finding for finding in document["findings"] if finding["rule"] == "judge"]

"""Judges that follow a script."""

import re
from random import Random

from repository import asked

from tehon import FunctionJudge


def plan_id(plan):
    return re.search(r"^PLAN: (\w+)$", plan, re.M)[1]


def lines_of(plan):
    return {int(number): text for number, text in re.findall(r"^(\d+) \| (.*\w.*)$", plan, re.M)}


def reply(plan, findings=()):
    """`findings` are (severity, line, message), and all go under the first viewpoint."""
    blocks = [f"PLAN: {plan_id(plan)}"]
    for name in asked(plan):
        listed = [f"FINDING {severity} line={line}: {message}" for severity, line, message in findings]
        blocks += [f"[VIEWPOINT {name}]", f"LEVEL: {3 if listed else 4}", *listed, "[END VIEWPOINT]"]
        findings = ()
    return "\n".join(blocks) + "\n"


def flag_everything(plan):
    return reply(plan, [("major", line, f"Weak passage {line}.") for line in lines_of(plan)])


def guess(plan):
    rng = Random(plan)
    lines = rng.sample(sorted(lines_of(plan)), 3)
    return reply(plan, [("major", line, f"Fault {rng.getrandbits(30)}{line}.") for line in lines])


def knowing(result):
    """Has read the answers in an earlier calibration with the same seed."""
    cases = {case.plan: case for arm in result.arms for case in arm.cases if case.lines}

    def answer(plan):
        if (case := cases.get(plan_id(plan))) is None:
            return reply(plan)
        within = (n for n in lines_of(plan) if any(line <= n <= end for line, end in case.lines))
        return reply(
            plan, [("major", next(within, case.lines[0][0]), f"Missing or wrong: {case.description}")]
        )

    return answer


def has_reference(plan):
    return "\n## 良い実例" in plan or "\n## Good example" in plan


def judge(function, name=None):
    return FunctionJudge(name or function.__name__, function)

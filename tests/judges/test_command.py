import json
import shlex
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

from tehon.errors import JudgeError, JudgeUnavailable
from tehon.judges import Request, open_judge

PYTHON = shlex.quote(sys.executable)
PLAN = Request("r1", "計画\n")
SLEEP = "[sys.executable, '-c', 'import time; time.sleep(60)']"

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX scripts, groups and signals")


@pytest.fixture(autouse=True)
def repository(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def script(code, arguments=""):
    Path("judge.py").write_text(f"import json, os, subprocess, sys, time\n{code}\n")
    return f"command:{PYTHON} judge.py {arguments}"


def sleeping_family(folder, detached=False):
    return script(
        f"child = subprocess.Popen({SLEEP}, start_new_session={detached})\n"
        f"open({str(folder / 'pids')!r}, 'w', 1).write(f'{{os.getpid()}} {{child.pid}}\\n')\n"
        "time.sleep(60)"
    )


def eventually(condition):
    deadline = time.monotonic() + 20
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.02)
    return condition()


def family():
    return [int(pid) for pid in Path("pids").read_text().split()] if Path("pids").exists() else []


def is_gone(pid):
    with suppress(psutil.NoSuchProcess):
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    return True


def test_the_plan_goes_in_and_the_reply_comes_out_of_an_empty_folder():
    Path("run").touch()
    spec = script("print(json.dumps([sys.stdin.read(), os.listdir(), sys.argv[1:]]))", "run '' $HOME ; *")
    reply = open_judge(spec).ask(PLAN)
    assert json.loads(reply.text) == ["計画\n", [], ["run", "", "$HOME", ";", "*"]]


@posix_only
def test_a_relative_program_and_a_variable():
    Path("judge").write_text('#!/bin/sh\necho "$GREETING"\n')
    Path("judge").chmod(0o755)
    judge = open_judge("command:GREETING='hello there' ./judge --flag")
    assert (judge.name, judge.structured, judge.ask(PLAN).text) == ("command:judge", False, "hello there\n")


def test_a_named_judge_does_not_run_the_repositorys_script(config):
    config.write_text(f"[judges.mine]\njudge = {json.dumps(script('print(1)'))}\n")
    config.with_name("judge.py").write_text("print(2)")
    assert open_judge("mine").ask(PLAN).text.strip() == "2"


def test_an_edited_script_or_argument_is_another_judge():
    versions = [("print(1)", ""), ("print(2)", ""), ("print(2)", "--fast"), ("print(1)", "")]
    identities = [open_judge(script(*version)).identity for version in versions]
    assert len(set(identities)) == 3
    assert identities[0] == identities[3]


def test_a_program_that_does_not_read_a_long_plan():
    judge = open_judge(script("sys.stdout.buffer.write(b'ok\\n')"))
    assert judge.ask(Request("r1", "x" * 2**21)).text == "ok\n"


def test_a_failure_shows_the_end_of_its_errors_without_keys(monkeypatch):
    monkeypatch.setenv("AGENT_TOKEN", "from-the-environment")
    code = "sys.exit('noise\\n' * 999 + f'bad {sys.argv[1]} {os.environ[\"AGENT_TOKEN\"]}')"
    with pytest.raises(JudgeError, match=r"status 1: ….*bad --key=\*\*\* \*\*\*\.") as caught:
        open_judge(script(code, "--key=hunter2hunter2")).ask(PLAN)
    assert type(caught.value) is JudgeError
    assert len(str(caught.value)) < 400


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ("pass", "printed no reply"),
        ("sys.stdout.buffer.write(b'\\x82\\xa0')", "not UTF-8"),
        ("while True: print('x' * 9999)", "more than 8 MiB"),
        ("while True: print('x' * 9999, file=sys.stderr)", "more than 8 MiB"),
    ],
)
def test_output_that_is_no_reply(code, words):
    with pytest.raises(JudgeError, match=words):
        open_judge(script(code)).ask(PLAN)


def test_a_missing_program():
    with pytest.raises(JudgeUnavailable, match="no-such-agent is installed"):
        open_judge("command:no-such-agent").ask(PLAN)


@pytest.mark.parametrize("detached", [False, True])
def test_a_timeout_ends_the_whole_tree(tmp_path, detached):
    with pytest.raises(JudgeError, match=r"command:python\S* timed out after 1.5 s"):
        open_judge(sleeping_family(tmp_path, detached), timeout=1.5).ask(PLAN)
    assert len(family()) == 2
    assert eventually(lambda: all(map(is_gone, family())))


@posix_only
def test_a_child_left_behind_neither_blocks_nor_survives():
    reply = open_judge(script(f"print(subprocess.Popen({SLEEP}).pid)")).ask(PLAN)
    assert eventually(lambda: is_gone(int(reply.text)))


@posix_only
@pytest.mark.parametrize("pool", ["ThreadPoolExecutor", "ThreadPool"])  # joined at exit, and daemons
@pytest.mark.parametrize(("name", "detached"), [("SIGINT", True), ("SIGTERM", False), ("SIGKILL", False)])
def test_the_tree_ends_with_tehon(tmp_path, pool, name, detached):
    code = f"""
import signal
from concurrent.futures import ThreadPoolExecutor
from multiprocessing.pool import ThreadPool
from tehon.judges import Request, open_judge
signal.signal(signal.SIGINT, signal.default_int_handler)
judge = open_judge({sleeping_family(tmp_path, detached)!r})
with {pool}() as pool:
    list(pool.map(judge.ask, [Request("r1", "plan")]))
"""
    with subprocess.Popen([sys.executable, "-c", code], stderr=subprocess.DEVNULL) as tehon:
        assert eventually(lambda: len(family()) == 2)
        tehon.send_signal(getattr(signal, name))
        tehon.wait(20)
    assert eventually(lambda: all(map(is_gone, family())))

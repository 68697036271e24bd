"""Judges that find nothing, after a fixed delay, and how well --jobs keeps them busy."""

import json
import re
import subprocess
import sys
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

from generated import generate

import tehon

DOCUMENTS, JOBS = 200, 16
# Seconds for a whole plan, and for each of the nine requests that an API judge gets instead.
A_PLAN, A_REQUEST = 1.0, 0.2


def approve(plan):
    names = re.findall(r"^\[VIEWPOINT (\S+)\]$", plan, re.MULTILINE)
    return "".join(f"[VIEWPOINT {name}]\nLEVEL: 4\n[END VIEWPOINT]\n" for name in names)


class Chat(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        time.sleep(A_REQUEST)
        last_line = body["messages"][0]["content"].rstrip().split("\n")[-2]
        message = {"content": json.dumps({"evidence": last_line[:30], "findings": []})}
        self.send_response(200)
        self.end_headers()
        self.wfile.write(json.dumps({"choices": [{"message": message, "finish_reason": "stop"}]}).encode())

    def log_message(self, *_):
        pass


class Server(ThreadingHTTPServer):
    request_queue_size = 2 * JOBS


def in_parallel(scratch):
    def report(label, seconds, done, delay):
        ideal = -(-DOCUMENTS // JOBS) * delay
        print(f"  {label:<40}{seconds:>8.1f} s, ideal {ideal:.1f} s, {done} complete grades")

    print(f"--jobs {JOBS}, {DOCUMENTS} documents")
    judge = tehon.FunctionJudge("slow", lambda plan: time.sleep(A_PLAN) or approve(plan))
    root = generate(scratch / "by-plan", DOCUMENTS)
    graded = tehon.grade(root, judge=judge, references=tehon.References(random=True), jobs=JOBS)
    done = sum(result.score is not None for result in graded.documents)
    report(f"a function, {A_PLAN} s a plan", graded.seconds, done, A_PLAN)

    root = generate(scratch / "by-request", DOCUMENTS)
    with Server(("127.0.0.1", 0), Chat) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        judge = f"--judge openai:m --base-url http://127.0.0.1:{server.server_port}/v1 --jobs {JOBS}"
        command = [
            sys.executable,
            "-m",
            "tehon",
            "grade",
            "--random-reference",
            "--format=json",
            *judge.split(),
        ]
        started = time.perf_counter()
        output = subprocess.run(command, cwd=root, stdout=subprocess.PIPE, check=True).stdout
        seconds = time.perf_counter() - started
        server.shutdown()
    done = sum(document["score"] is not None for document in json.loads(output)["documents"])
    report(f"openai:, {A_REQUEST} s a request", seconds, done, 9 * A_REQUEST)

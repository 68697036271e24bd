"""How long Chromium takes to show an HTML report, and then one document in it.

    python benchmarks/browser.py REPORT.html...

Needs the browser extra, and chromium on PATH.
"""

import shutil
import sys
import time
from pathlib import Path
from statistics import median

from playwright.sync_api import sync_playwright

OFFLINE = ["--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND"]


def load_and_open(browser, file):
    page = browser.new_page(offline=True)
    page.set_default_timeout(120_000)
    started = time.perf_counter()
    page.goto(file.resolve().as_uri())
    loaded = time.perf_counter()
    page.locator('a[href^="#/"]:visible').first.click()
    page.locator("#view h1").wait_for()
    opened = time.perf_counter()
    page.close()
    return loaded - started, opened - loaded


def main():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=OFFLINE)
        for file in map(Path, sys.argv[1:]):
            loading, opening = map(
                median, zip(*(load_and_open(browser, file) for _ in range(3)), strict=True)
            )
            size = file.stat().st_size / 1e6
            print(f"{file}: {size:.1f} MB, {loading:.1f} s to load, {opening:.1f} s to open")


if __name__ == "__main__":
    main()

"""How soon a second `start.py` serves its first page, and what a student's first visit downloads.

python -m benchmarks.starting

The baseline is a bare Django project under `runserver`. The first `start.py` installs into .venv if
it must.
"""

import os
import socket
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from http.client import HTTPConnection
from pathlib import Path
from shutil import which
from typing import NamedTuple

from benchmarks import harness, installations
from benchmarks.harness import Target
from benchmarks.installations import Installation

ROUNDS = 7
START_LIMIT, VISIT_LIMIT_KB = 4, 250
START = [sys.executable, "start.py", "--no-browser", "--port"]


class Server(NamedTuple):
    process: subprocess.Popen[str]
    port: int
    seconds: float  # until its first page


def measure(site: Installation) -> list[Target]:
    return harness.apart(_measure, harness.copy_of(site.folder()))


def _measure(folder: Path) -> list[Target]:
    harness.start_django(folder)
    from students.models import User

    session = harness.client_for(User.objects.get(username="keen")).cookies["sessionid"].value
    with serving(START) as server:
        size = first_visit_bytes(server.port, session) / 1000
        # Its compiled parts are mapped into any process that has imported it.
        loaded = "/sklearn/" in Path(f"/proc/{server.process.pid}/maps").read_text()
    return [
        Target(
            f"A student's first visit is under {VISIT_LIMIT_KB} KB",
            f"{size:.0f} KB",
            size < VISIT_LIMIT_KB,
        ),
        Target(
            "scikit-learn waits for its first use",
            f"{'' if loaded else 'not '}loaded by that visit",
            not loaded,
        ),
        _second_start(),
    ]


def _second_start() -> Target:
    project = harness.scratch_folder()
    harness.python("-m", "django", "startproject", "bare", project, DJANGO_SETTINGS_MODULE="")
    bare = [sys.executable, str(project / "manage.py"), "runserver", "--noreload"]
    pairs = []
    for _ in range(ROUNDS):
        pairs.append((seconds_to_serve(START, "/login/"), seconds_to_serve(bare, "/")))
    ours, theirs = map(statistics.median, zip(*pairs, strict=True))
    found = f"{ours:.2f} s against {theirs:.2f} s, {ours / theirs:.1f}x"
    return Target(
        f"A second start takes at most {START_LIMIT} bare ones", found, ours <= START_LIMIT * theirs
    )


@contextmanager
def serving(command: list[str], path: str = "/login/") -> Iterator[Server]:
    """The command takes a port as its last argument."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    env = {name: value for name, value in os.environ.items() if name != "DJANGO_SETTINGS_MODULE"}
    start = time.perf_counter()
    with subprocess.Popen(
        [*command, str(port)],
        cwd=harness.ROOT,
        env=env,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        text=True,
    ) as process:
        try:
            while not answers(port, path):
                if process.poll() is not None or time.perf_counter() - start > 600:
                    raise SystemExit(f"{' '.join(command)} did not serve.")
                time.sleep(0.01)
            yield Server(process, port, time.perf_counter() - start)
        finally:
            process.kill()


def seconds_to_serve(command: list[str], path: str) -> float:
    with serving(command, path) as server:
        return server.seconds


def answers(port: int, path: str) -> bool:
    with suppress(ConnectionError):
        connection = HTTPConnection("127.0.0.1", port)
        connection.request("GET", path)
        return connection.getresponse().status == 200
    return False


def first_visit_bytes(port: int, session: str) -> int:
    """As Chromium counts them: with headers, an empty cache and no proxy to compress them."""
    from playwright.sync_api import sync_playwright

    address, total = f"http://127.0.0.1:{port}", 0
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=which("chromium")).new_page()
        for path in ("/login/", "/"):
            page.goto(address + path, wait_until="networkidle")
            total += page.evaluate(
                "performance.getEntries().reduce((sum, e) => sum + (e.transferSize ?? 0), 0)"
            )
            page.context.add_cookies([{"name": "sessionid", "value": session, "url": address}])
    return total


if __name__ == "__main__":
    harness.conclude(
        measure(installations.asked_for(installations.parser_for(__doc__).parse_args())[0])
    )

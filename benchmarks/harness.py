"""What every benchmark shares: a throwaway installation, timers, and targets."""

import atexit
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from typing import Any, NamedTuple, NoReturn, TypeVar

ROOT = Path(__file__).resolve().parent.parent
# Linux starts a child's peak memory at its parent's, so a small process stands between the two.
_LAUNCHER = """
import os, sys, time
start = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ), 0)
print("", time.perf_counter() - start, usage.ru_maxrss, file=sys.stderr)
sys.exit(status != 0)
"""

Result = TypeVar("Result")


class ProcessRun(NamedTuple):
    seconds: float
    peak_mib: float
    output: str


class PageTime(NamedTuple):
    seconds: float
    ratio: float  # to a bare signed-in page, requested in turn with it


class Target(NamedTuple):
    wanted: str
    found: str
    met: bool


def conclude(targets: Iterable[Target]) -> NoReturn:
    targets = list(targets)
    print("\nTargets")
    for target in targets:
        print(f"  {'met' if target.met else 'MISSED':7}{target.wanted}: {target.found}")
    sys.exit(not all(target.met for target in targets))


def scratch_folder() -> Path:
    folder = tempfile.mkdtemp(prefix="situ-benchmark-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return Path(folder)


def copy_of(installation: Path) -> Path:
    return Path(shutil.copytree(installation, scratch_folder(), dirs_exist_ok=True))


def settings_for(installation: Path) -> dict[str, str]:
    return {
        "SITU_DATA_DIR": str(installation),
        "DATABASE_URL": "",
        "REDIS_URL": "",
        "SITU_BACKUP_DIR": "",
    }


def start_django(installation: Path | None = None) -> None:
    """Set up Django in this process, by default on a new installation, which `manage` shares.

    Then import models.
    """
    import django
    from django.conf import settings
    from django.core.management import call_command

    os.environ.update(
        settings_for(installation or scratch_folder()), DJANGO_SETTINGS_MODULE="config.settings"
    )
    django.setup()
    settings.ROOT_URLCONF = "benchmarks.bare_page"
    call_command("migrate", verbosity=0, skip_checks=True)


def python(*arguments: object, **settings: str) -> ProcessRun:
    """Time a whole Python process, start-up included."""
    command = [sys.executable, "-S", "-c", _LAUNCHER, sys.executable, *map(str, arguments)]
    done = subprocess.run(
        command, cwd=ROOT, env=os.environ | settings, capture_output=True, encoding="utf-8"
    )
    if done.returncode:
        raise SystemExit(f"{' '.join(command[4:])} failed:\n{done.stderr}")
    *_, taken, peak_kib = done.stderr.split()
    return ProcessRun(float(taken), int(peak_kib) / 1024, done.stdout)


def manage(*arguments: object, **settings: str) -> ProcessRun:
    return python("manage.py", *arguments, **settings)


def peak_kib(status: str) -> int:
    """Resident memory at its highest, from the text of /proc/PID/status."""
    return int(status.rpartition("VmHWM:")[2].split()[0])


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def apart(work: Callable[..., Result], *arguments: object) -> Result:
    """In a process of its own, since Django can be set up only once in each."""
    with ProcessPoolExecutor(1, get_context("spawn"), _work_in, (scratch_folder(),)) as pool:
        return pool.submit(work, *arguments).result()


def _work_in(folder: Path) -> None:
    """A child runs no exit handlers, so its scratch folders go where its parent removes them."""
    tempfile.tempdir = str(folder)


def client_for(user: Any) -> Any:
    from django.test import Client

    client = Client(SERVER_NAME="localhost")
    if user:
        client.force_login(user, backend="students.accounts.backend.SchoolBackend")
    return client


def time_page(page: Callable[[], object], bare: Callable[[], object], repeats: int) -> PageTime:
    pairs = [(seconds(page), seconds(bare)) for _ in range(repeats)]
    taken, baseline = map(statistics.median, zip(*pairs, strict=True))
    return PageTime(taken, taken / baseline)

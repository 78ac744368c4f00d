"""Every command on a lived-in school, against a process that only starts Django and queries once.

python -m benchmarks.commands [--data FOLDER] [--keep FOLDER]
"""

import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from benchmarks import harness, installations
from benchmarks.harness import Target
from benchmarks.installations import NATIONAL, Installation
from benchmarks.starting import serving

SERVERS = ("serve", "demo")
SCORES = "math=7.25,literature=6.5,physics=8,foreign_language=7"
# Watches a whole process from inside, and reports when it ends or is told to.
WATCHING = """
import atexit, itertools, os, signal
from django.db.backends.signals import connection_created
queries = itertools.count()
def count(execute, *arguments):
    next(queries)
    return execute(*arguments)
def watch(connection, **_):
    if count not in connection.execute_wrappers:
        connection.execute_wrappers.append(count)
def report():
    print(f"\\nqueries={next(queries)}", open("/proc/self/status").read(), flush=True)
connection_created.connect(watch)
atexit.register(report)
signal.signal(signal.SIGTERM, lambda *_: (report(), os._exit(0)))
"""
MANAGE = WATCHING + "from config.cli import main; main()"
BARE = (
    WATCHING + "import django.db; django.setup(); django.db.connection.cursor().execute('SELECT 1')"
)

Command = tuple[object, ...]


class CommandCost(NamedTuple):
    seconds: float
    queries: int
    peak_mib: float

    @classmethod
    def of(cls, seconds: float, output: str) -> "CommandCost":
        queries = int(output.rpartition("queries=")[2].split()[0])
        return cls(seconds, queries, harness.peak_kib(output) / 1024)


def measure(sites: Sequence[Installation]) -> list[Target]:
    untimed = set[str]()
    for site in sites:
        with_demo = site == sites[0]
        untimed |= harness.apart(_time_commands, site, harness.copy_of(site.folder()), with_demo)
    found = ", ".join(sorted(untimed)) or "none left out"
    return [Target("Every command is timed", found, not untimed)]


def _time_commands(site: Installation, folder: Path, with_demo: bool) -> set[str]:
    """Gives the commands that were left out.

    The demo ignores the installation, so once is enough for it.
    """
    harness.start_django(folder)
    commands = list(_commands(site))
    if with_demo:
        commands.append(("demo",))
    bare = sorted(_run(BARE) for _ in range(5))[2]  # the median
    print(
        f"\n{site}\n"
        f"{'command':20}{'s':>7}{'x bare':>8}{'queries':>9}{'x bare':>8}{'MiB':>7}{'x bare':>8}"
    )
    _print("(bare)", bare, bare)
    untimed = _own_commands()
    if not with_demo:
        untimed.remove("demo")
    for name, *arguments in commands:
        _print(name, _serve(name) if name in SERVERS else _run(MANAGE, name, *arguments), bare)
        untimed.discard(str(name))
    return untimed


def _own_commands() -> set[str]:
    from django.core.management import get_commands

    return {
        name for name, app in get_commands().items() if (harness.ROOT / app.split(".")[0]).is_dir()
    }


def _run(script: str, *arguments: object) -> CommandCost:
    run = harness.python("-c", script, *arguments)
    return CommandCost.of(run.seconds, run.output)


def _serve(name: object) -> CommandCost:
    """Until its first page."""
    with serving([sys.executable, "-c", MANAGE, str(name), "--no-browser", "--port"]) as server:
        server.process.terminate()
        return CommandCost.of(server.seconds, server.process.communicate()[0])


def _print(name: object, cost: CommandCost, bare: CommandCost) -> None:
    time, queries, memory = (ours / theirs for ours, theirs in zip(cost, bare, strict=True))
    figures = (
        f"{cost.seconds:7.2f}{time:8.1f}{cost.queries:9}{queries:8.0f}"
        f"{cost.peak_mib:7.0f}{memory:8.1f}"
    )
    print(f"{name:20}{figures}", flush=True)


def _commands(site: Installation) -> Iterator[Command]:
    """The import adds a past cohort, so that `retrain` has something new to learn."""
    from benchmarks.lived_in import NAME, YEAR

    files = _input_files(site)
    school = ("--school", NAME)
    backup = harness.scratch_folder() / "backup.zip"
    workbooks = sorted(files.glob("grades*"))
    yield ("migrate",)
    yield ("serve",)
    yield "read_sheet", workbooks[0]
    yield "export_forecasts", *school, "--exam-year", YEAR
    yield "chances", "--exam-year", YEAR, "--scores", SCORES
    yield "backup", backup
    yield "restore", backup
    yield "import_sheets", *school, *workbooks
    yield "retrain", *school
    cutoffs = site.national_table if site.catalogue == NATIONAL else [files / "cutoffs.xlsx"]
    yield "import_cutoffs", *cutoffs
    lists = files / "past.xlsx", files / "new.xlsx"
    yield "forecast_enrolment", *lists, "--outcome", "Nhập học", "--by", "Chương trình"
    yield "add_operator", "another"
    yield "unlock", "another"


def _input_files(site: Installation) -> Path:
    from benchmarks.lived_in import files_for_commands

    folder = site.home / f"{site.students}-files"
    if not folder.exists():
        files = files_for_commands(site.students, site.seed)
        folder.mkdir()
        for name, content in files.items():
            (folder / name).write_bytes(content)
    return folder


if __name__ == "__main__":
    harness.conclude(
        measure(installations.asked_for(installations.parser_for(__doc__).parse_args()))
    )

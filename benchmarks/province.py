"""A province on PostgreSQL and Redis: how the work grows, and whether one school slows another.

.ci/with-postgres python -m benchmarks.province [--schools 100] [--students 1000] [--sample 5]

Every school imports the same invented workbooks: one cohort with exam results, and one in grade 12.
One worker retrains `sample` schools while the installation is small, and again when it is full; two
workers do the rest.
"""

import argparse
import os
import statistics
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from benchmarks import harness
from predictions.demo.invented import TERMS, invent_cohort
from tests.processes import Installation, kill, wait_until
from tests.visitor import Visitor

PAGES = (
    "/overview/",
    "/students/",
    "/students/?q=nguyen",
    "/students/{}/",
    "/students/{}/majors/",
    "/settings/audit/",
)
PAGE_REPEATS = 21
UNFINISHED = "state IN ('queued', 'running')"
ADD_ADMIN = """
from students.models import School
from tests.accounts.helpers import with_password
from tests.conftest import make_user
with_password(make_user("admin", "admin", School.objects.get(name="School 0")))
"""


def write_workbooks(students: int) -> list[Path]:
    from tests.operations.invented_school import grade_files

    folder = harness.scratch_folder()
    cohorts = [("past", 2026, [*TERMS, (12, "exam", 0)]), ("current", 2027, TERMS[:-1])]
    for name, year, periods in cohorts:
        files = grade_files(invent_cohort(year, students // 2), periods)
        for letter, file in zip("abcdefg", files, strict=False):
            (folder / f"{name} {letter}.xlsx").write_bytes(file.content)
    return sorted(folder.iterdir())


def import_schools(site: Installation, numbers: range, files: list[Path]) -> list[float]:
    """Two commands at a time. Gives the seconds that each took."""

    def one(number: int) -> float:
        return harness.seconds(
            partial(site.manage, "import_sheets", "--school", f"School {number}", *files)
        )

    with ThreadPoolExecutor(2) as offices:
        return list(offices.map(one, numbers))


def retrain(site: Installation, numbers: range, workers: int) -> float:
    """Seconds per school, with the jobs that follow a retraining.

    Each worker first warms up on a school of its own.
    """
    site.sql("UPDATE jobs_job SET not_before = '2999-01-01' WHERE state = 'queued'")
    processes = [site.worker() for _ in range(workers)]
    _release_and_wait(site, numbers[:workers])
    seconds = harness.seconds(partial(_release_and_wait, site, numbers[workers:]))
    for process in processes:
        kill(process)
    return seconds / len(numbers[workers:])


def _release_and_wait(site: Installation, numbers: range) -> None:
    names = ", ".join(f"'School {number}'" for number in numbers)
    theirs = (
        f"{UNFINISHED} AND school_id IN (SELECT id FROM students_school WHERE name IN ({names}))"
    )
    site.sql(f"UPDATE jobs_job SET not_before = now() WHERE {theirs}")
    with site.database() as database:  # one connection, since making one costs more than the query
        database.autocommit = True
        wait_until(
            lambda: not database.execute(f"SELECT 1 FROM jobs_job WHERE {theirs}").fetchone(),
            seconds=3600,
        )


def compare_pages(province: Installation, alone: Installation) -> None:
    from tests.accounts.helpers import PASSWORD

    for site in province, alone:
        site.sql("ANALYZE")  # as autovacuum does within a minute
        site.gunicorn(processes=1)
    visitors = [Visitor(site.address).sign_in("admin", PASSWORD) for site in (province, alone)]
    student = alone.value("SELECT MIN(student_id) FROM scores_forecast WHERE exam_year = 2027")
    print("Pages of one school, in the province and alone (target: a ratio of at most 1.5)")
    for page in PAGES:
        rounds = []
        for _ in range(PAGE_REPEATS):
            rounds.append([_seconds(visitor, page.format(student)) for visitor in visitors])
        shared, own = (1000 * statistics.median(column) for column in zip(*rounds, strict=True))
        print(f"  {page}: {shared:.1f} ms, {own:.1f} ms, ratio {shared / own:.2f}")


def _seconds(visitor: Visitor, path: str) -> float:
    start = time.perf_counter()
    if (status := visitor.get(path).status) != 200:
        raise SystemExit(f"{path} answered {status}")
    return time.perf_counter() - start


def grow(site: Installation, schools: int, sample: int, files: list[Path]) -> None:
    first = range(sample + 1)
    second = range(sample + 1, 2 * sample + 2)
    rest = range(2 * sample + 2, schools)
    imports = import_schools(site, first, files)
    small = retrain(site, first, workers=1)
    imports += import_schools(site, range(len(first), schools), files)
    full, two = retrain(site, second, workers=1), retrain(site, rest, workers=2)
    _check_all_done(site, schools)
    print(
        "Seconds per school, at the start and with all schools in (target: linear, "
        "so a ratio near 1)"
    )
    _print_pair("import", imports[:sample], imports[-sample:])
    _print_pair("retraining, one worker", [small], [full])
    print(
        f"Two workers: {two:.2f} s per school, {full / two:.2f} times as fast as one (target: "
        "at least 1.6)"
    )


def _print_pair(what: str, early: Sequence[float], late: Sequence[float]) -> None:
    before, after = statistics.median(early), statistics.median(late)
    print(f"  {what}: {before:.2f} s, {after:.2f} s, ratio {after / before:.2f}", flush=True)


def _check_all_done(site: Installation, schools: int) -> None:
    forecast = site.value("SELECT COUNT(DISTINCT school_id) FROM scores_forecast")
    if forecast != schools or site.value("SELECT COUNT(*) FROM jobs_job WHERE state != 'done'"):
        raise SystemExit(
            f"Only {forecast} of {schools} schools were forecast, or a job failed:\n"
            f"{site.console()}"
        )
    print(f"{schools} schools, {site.value('SELECT COUNT(*) FROM students_student')} students")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--schools", type=int, default=100)
    parser.add_argument("--students", type=int, default=1000, help="in each school")
    parser.add_argument("--sample", type=int, default=5)
    parser.add_argument("--postgres", metavar="URL", default=os.environ.get("TEST_DATABASE_URL"))
    options = parser.parse_args()
    if not options.postgres or options.sample < 1 or options.schools < 2 * options.sample + 6:
        parser.error("It needs a PostgreSQL server, and at least 2 * sample + 6 schools.")
    harness.start_django()
    with (
        Installation(harness.scratch_folder()) as province,
        Installation(harness.scratch_folder()) as alone,
    ):
        for site in province, alone:
            site.use_postgres(options.postgres)
        province.manage("migrate", "--skip-checks")
        province.redis()
        grow(province, options.schools, options.sample, write_workbooks(options.students))
        province.manage("shell", "--no-imports", "-c", ADD_ADMIN)
        alone.manage("restore", province.manage("backup", "--school", "School 0").stdout.strip())
        alone.manage("retrain", "--school", "School 0")
        compare_pages(province, alone)


if __name__ == "__main__":
    main()

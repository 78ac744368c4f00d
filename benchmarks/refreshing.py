"""How soon one student's correction shows, against a refresh of the whole school.

python -m benchmarks.refreshing [--students 5000]

It runs against `serve` on SQLite, over loopback.
"""

import argparse
import re
import statistics
import time
from pathlib import Path
from random import Random

from benchmarks import harness
from benchmarks.harness import Target
from benchmarks.results_day import build_school, sign_in, until_idle, until_settled
from tests.processes import Installation
from tests.visitor import Visitor

PAST_COHORT = 400
CORRECTIONS, WHOLE_REFRESHES = 15, 3
MOST_SHARE = 0.1


def _build(folder: Path, students: int) -> None:
    harness.start_django(folder)
    build_school(students, PAST_COHORT)


def one_correction(students: int) -> list[Target]:
    with Installation(harness.scratch_folder()) as site:
        harness.apart(_build, site.data, students)
        site.serve()
        until_settled(site)
        admin = sign_in(site, "admin")

        def refresh_everyone() -> None:
            admin.post("/settings/rules/", reset="")
            until_idle(site)

        whole = statistics.median(harness.seconds(refresh_everyone) for _ in range(WHOLE_REFRESHES))
        cohort = site.sql("SELECT id, school_code FROM students_student WHERE exam_year = 2027")
        times = [
            _correct(site, admin, *student) for student in Random(0).sample(cohort, CORRECTIONS)
        ]
    median, slowest = statistics.median(times), max(times)
    found = (
        f"{median:.2f} s, {median / whole:.1%} of {whole:.1f} s; the slowest of {CORRECTIONS}, "
        f"{slowest / whole:.1%}; the slowest after the first, {max(times[1:]) / whole:.1%}"
    )
    wanted = (
        f"At {students:,} students, a correction shows within {MOST_SHARE:.0%} of a whole refresh"
    )
    return [Target(wanted, found, slowest <= MOST_SHARE * whole)]


def _correct(site: Installation, admin: Visitor, pk: int, code: str) -> float:
    """Seconds from saving a mark until the student's page and the roster both show its effect."""

    def shown() -> list[str]:
        own_page = admin.get(f"/students/{pk}/").text
        roster = admin.get(f"/students/?q={code}").text
        return [
            str(re.findall('class="score">([^<]*)', own_page)),
            roster.split("<tbody>")[1].split("</tr>")[0],
        ]

    before, form = shown(), admin.get(f"/students/{pk}/marks/12/term1/0/")
    far_off = {
        subject: "0" if float(form.fields[subject]) > 5 else "10"
        for subject in ("math", "literature")
    }
    start = time.perf_counter()
    admin.submit(form, **far_off)
    until_idle(site)
    after = shown()
    seconds = time.perf_counter() - start
    if any(old == new for old, new in zip(before, after, strict=True)):
        raise SystemExit(f"The correction of student {pk} did not show.")
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--students", type=int, default=5000)
    options = parser.parse_args()
    harness.start_django()
    harness.conclude(one_correction(options.students))


if __name__ == "__main__":
    main()

"""The whole `retrain` command against the plain forest, on 7,000 invented students.

python -m benchmarks.retraining [--large] [--seed N]
"""

import argparse
import csv
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import Any

from benchmarks import harness
from benchmarks.harness import Target
from predictions.demo.invented import TERMS, Pupil, invent_cohort
from students import curriculum

PAST = {2021: 2000, 2022: 2000, 2023: 2000}
YEAR, CURRENT = 2024, 1000
PAPERS = curriculum.papers(YEAR)
EXAM = (12, "exam", 0)


def against_the_plain_forest(seed: int) -> list[Target]:
    school, cohorts = _usual_school(seed)
    ours = harness.manage("retrain", "--school", school)
    plain = harness.python("-m", "benchmarks.plain_forest", _write_table(cohorts), YEAR)
    ratio = plain.seconds / ours.seconds
    found = f"{ours.seconds:.1f} s against {plain.seconds:.1f} s, {ratio:.1f}x"
    wanted = "Retraining is at least 3 times as fast as the plain forest (aim: 5)"
    return [Target(wanted, found, ratio >= 3)]


def tenfold(seed: int) -> list[Target]:
    school, cohorts = _usual_school(seed)
    large_school = _store("Tenfold", cohorts, copies=10)
    usual = harness.manage("retrain", "--school", school)
    large = harness.manage("retrain", "--school", large_school)
    ratio = large.seconds / usual.seconds
    return [
        Target(
            "Ten times the students take at most ten times as long", f"{ratio:.1f}x", ratio <= 10
        ),
        Target("And under 2 GiB", f"{large.peak_mib:.0f} MiB", large.peak_mib < 2048),
    ]


def _usual_school(seed: int) -> tuple[Any, list[list[Pupil]]]:
    harness.start_django()
    cohorts = [_invent(year, size, seed) for year, size in (PAST | {YEAR: CURRENT}).items()]
    return _store("Usual", cohorts, copies=1), cohorts


def _invent(year: int, size: int, seed: int) -> list[Pupil]:
    """Just what the plain forest reads: nine subjects and six terms, with no gaps."""
    invented = invent_cohort(year, size + size // 10, seed)
    without_gaps = [pupil for pupil in invented if TERMS[0] in pupil.marks]
    pupils = []
    for pupil in without_gaps[:size]:
        marks = {}
        for period in (*TERMS, EXAM):
            given = pupil.marks[period]
            marks[period] = {subject: given[subject] for subject in given if subject in PAPERS}
        pupils.append(replace(pupil, marks=marks))
    return pupils


def _store(name: str, cohorts: list[list[Pupil]], copies: int) -> Any:
    from predictions.demo.school import store_cohort
    from students.models import School

    school = School.objects.create(name=name)
    for pupils in cohorts * copies:
        store_cohort(school, pupils, until=TERMS[-1] if pupils[0].exam_year == YEAR else EXAM)
    return school


def _write_table(cohorts: list[list[Pupil]]) -> Path:
    path = harness.scratch_folder() / "students.csv"
    headers = ["exam_year"]
    for grade, term, _ in TERMS:
        headers += [f"{paper}_{grade}_{term}" for paper in PAPERS]
    headers += [f"{paper}_exam" for paper in PAPERS]
    with path.open("w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(headers)
        for pupil in chain.from_iterable(cohorts):
            marks = []
            for period in (*TERMS, EXAM):
                marks += [pupil.marks[period].get(paper) for paper in PAPERS]
            writer.writerow([pupil.exam_year, *marks])
    return path


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--large", action="store_true", help="compare with ten times the size instead"
    )
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    harness.conclude((tenfold if options.large else against_the_plain_forest)(options.seed))

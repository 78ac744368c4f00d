"""Timing the views of one installation, in this process. Import it after `start_django`."""

import ctypes
import gc
import statistics
import tracemalloc
from collections.abc import Callable, Sequence
from fnmatch import fnmatch
from pathlib import Path

from django.db import connection
from django.test.utils import CaptureQueriesContext

from benchmarks import harness
from benchmarks.costs import ALL_CHANCES, PDF_REPORTS, Cost, Timings
from benchmarks.lived_in import YEAR
from benchmarks.visits import Visit, Visits, views_that_answer_get
from predictions.admissions.applicants import applicants_of
from predictions.catalogue.store import whole_catalogue
from predictions.enrolment.models import Candidate
from predictions.reports.formats.pdf import as_pdf
from predictions.reports.student_sheet import student_sheets
from students.models import Role, School, Student

REPEATS, MOST_RETIMED = 15, 4
# In seconds. Tracing slows work several times over; the resident set misses a few MiB, so it suits
# only large work.
REPEATED_UP_TO, TRACED_UP_TO = 0.2, 5
BATCH = 500
COHORT_FILES = (
    "counseling:export",
    "counseling:export_checklist",
    "counseling:export_details",
    "counseling:export_mock",
    "counseling:export_revision",
    "grades:marked_copy",
)

Work = Callable[[], object]


def time_views(only: Sequence[str]) -> Timings:
    def wanted(name: str) -> bool:
        return any(fnmatch(name, pattern) for pattern in only)

    found, visits = Timings(), Visits()
    for view, pattern in views_that_answer_get().items():
        if not wanted(view):
            continue
        if not (asked := list(visits.to(view, pattern))):
            found.untimed.append(view)
        elif asked[-1].send().has_header("Content-Disposition"):
            found.files[view] = _cost_of_file(
                asked[0].send, asked[0], _items_in(view, visits.school)
            )
        else:
            found.pages[view] = _slowest(asked)
            found.addresses += len(asked)
    for name, work in ((PDF_REPORTS, _printed_sheets), (ALL_CHANCES, _every_chance)):
        if wanted(name):
            found.files[name] = _batch(work, visits.school)
    return found


def _slowest(visits: list[Visit]) -> Cost:
    """Trials rank the addresses.

    The top is timed afresh, and so is any other whose trials were slower than that.
    """
    for visit in visits:
        visit.send()
    counted = [_once(visit.send) for visit in visits]
    trials = [
        (min(first, harness.seconds(visit.send)), visit)
        for (first, _), visit in zip(counted, visits, strict=True)
    ]
    timed: list[tuple[harness.PageTime, Visit]] = []
    for trial, visit in sorted(trials, key=lambda pair: -pair[0])[:MOST_RETIMED]:
        if all(trial > time.seconds for time, _ in timed):
            timed.append((harness.time_page(visit.send, visit.bare.send, REPEATS), visit))
    time, slowest = max(timed, key=lambda pair: pair[0].ratio)
    return _cost(slowest, time, max(queries for _, queries in counted), _peak_bytes(slowest.send))


def _cost_of_file(work: Work, visit: Visit, items: int) -> Cost:
    resident = _reset_resident_peak()
    seconds, queries = _once(work)
    grown = _resident_peak() - resident
    if seconds < REPEATED_UP_TO:
        time = harness.time_page(work, visit.bare.send, 5)
    else:
        bare = statistics.median(harness.seconds(visit.bare.send) for _ in range(3 * REPEATS))
        time = harness.PageTime(seconds, seconds / bare)
    return _cost(
        visit, time, queries, _peak_bytes(work) if seconds < TRACED_UP_TO else grown
    )._replace(items=items)


def _cost(visit: Visit, time: harness.PageTime, queries: int, peak: int) -> Cost:
    _, bare_queries = _once(visit.bare.send)
    return Cost(str(visit), *time, queries, bare_queries, peak, peak / _peak_bytes(visit.bare.send))


def _once(work: Work) -> tuple[float, int]:
    """Seconds and queries."""
    with CaptureQueriesContext(connection) as queries:
        return harness.seconds(work), len(queries)


def _peak_bytes(work: Work) -> int:
    tracemalloc.start()
    work()
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return peak


def _reset_resident_peak() -> int:
    """Freed memory is handed back first, or work could reuse it unseen."""
    gc.collect()
    ctypes.CDLL(None).malloc_trim(0)
    Path("/proc/self/clear_refs").write_text("5")
    return _resident_peak()


def _resident_peak() -> int:
    return harness.peak_kib(Path("/proc/self/status").read_text()) * 1024


def _items_in(view: str, school: School) -> int:
    """The students, programmes or candidates that a file lists."""
    if view in COHORT_FILES:
        return school.students.filter(exam_year=YEAR).count()
    counts = {
        "catalogue:export": len(whole_catalogue(school.pk).search("", field="748")),
        "enrolment:download": Candidate.objects.count(),
    }
    return counts.get(view, 1)


def _batch(work: Callable[[School, list[Student]], object], school: School) -> Cost:
    students = (
        school.students.filter(exam_year=YEAR).select_related("school").order_by("pk")[:BATCH]
    )
    work(school, list(students[:1]))
    return _cost_of_file(
        lambda: work(school, list(students.all())), Visit("", Role.COUNSELOR, ""), students.count()
    )


def _printed_sheets(school: School, students: list[Student]) -> bytes:
    return as_pdf(student_sheets(school, students))


def _every_chance(school: School, students: list[Student]) -> int:
    assessments = (applicant.assessment for applicant in applicants_of(students))
    return sum(len(assessment.by_programme) for assessment in assessments if assessment)

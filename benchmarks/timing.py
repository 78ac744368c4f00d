"""Timing the views of one installation, in this process. Import it after `start_django`."""

import ctypes
import statistics
import tracemalloc
from collections.abc import Callable, Sequence
from fnmatch import fnmatch
from pathlib import Path

from django.db import connection
from django.test.utils import CaptureQueriesContext

from benchmarks import harness
from benchmarks.lived_in import YEAR
from benchmarks.pages import ALL_CHANCES, PAGE_LIMIT, PDF_REPORTS, Cost, Timings
from benchmarks.visits import Visit, Visits, views_that_answer_get
from predictions.admissions.catalogue.store import catalogue_for, whole_catalogue
from predictions.admissions.chances.assessment import assess
from predictions.admissions.rulebook import rules_for
from predictions.admissions.status import candidate_of
from predictions.counseling.reports.student_report import student_reports
from predictions.enrolment.models import Candidate
from predictions.scores.outlooks import outlooks_for
from students.models import Role, School, Student

SIFTING, REPEATS = 3, 15
SLOW_SECONDS = 0.3  # past this, one request is measure enough, and tracing its memory would take too long
BATCH = 500
COHORT_FILES = ("counseling:export", "counseling:export_details", "reports:workbook", "importing:marked_copy")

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
            found.files[view] = _cost(asked[0].send, asked[0], 3)._replace(items=_items_in(view, visits.school))
        else:
            found.pages[view] = _slowest(asked)
            found.addresses += len(asked)
    for name, work in ((PDF_REPORTS, student_reports), (ALL_CHANCES, _every_chance)):
        if wanted(name):
            found.files[name] = _batch(work, visits.school)
    return found


def _slowest(visits: list[Visit]) -> Cost:
    """A few rounds single out the slow addresses. Those are timed afresh, so that chance does not set the figure."""
    for visit in visits:
        visit.send()
    queries = {str(visit): _queries(visit.send) for visit in visits}
    sifted = [(harness.time_page(visit.send, visit.bare.send, SIFTING).ratio, visit) for visit in visits]
    sifted.sort(key=lambda pair: -pair[0])
    slow = [visit for place, (ratio, visit) in enumerate(sifted[:4]) if place == 0 or ratio > PAGE_LIMIT]
    slowest = max((_cost(visit.send, visit, REPEATS) for visit in slow), key=lambda cost: cost.time_ratio)
    return slowest._replace(queries=max(queries.values()))


def _cost(work: Work, visit: Visit, repeats: int) -> Cost:
    bare, queries = visit.bare.send, []
    around = [harness.seconds(bare) for _ in range(5)]
    resident = _reset_resident_peak()
    seconds = harness.seconds(lambda: queries.append(_queries(work)))
    if seconds > SLOW_SECONDS:
        peak = _resident_peak() - resident
        ratio = seconds / statistics.median(around + [harness.seconds(bare) for _ in range(REPEATS)])
    else:
        (seconds, ratio), peak = harness.time_page(work, bare, repeats), _peak_bytes(work)
    return Cost(str(visit), seconds, ratio, queries[0], _queries(bare), peak, peak / _peak_bytes(bare))


def _queries(work: Work) -> int:
    with CaptureQueriesContext(connection) as queries:
        work()
        return len(queries)


def _peak_bytes(work: Work) -> int:
    tracemalloc.start()
    work()
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return peak


def _reset_resident_peak() -> int:
    """Freed memory is handed back first, or work could reuse it unseen."""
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
        "catalogue:export": len(whole_catalogue(school.pk).programmes),
        "enrolment:download": Candidate.objects.count(),
    }
    return counts.get(view, 1)


def _batch(work: Callable[[School, list[Student]], object], school: School) -> Cost:
    students = school.students.filter(exam_year=YEAR).select_related("school").order_by("pk")[:BATCH]
    work(school, list(students[:1]))
    cost = _cost(lambda: work(school, list(students.all())), Visit("", Role.COUNSELOR, ""), SIFTING)
    return cost._replace(items=students.count())


def _every_chance(school: School, students: list[Student]) -> int:
    outlooks, catalogue, rules = outlooks_for(students), catalogue_for(school.pk, YEAR), rules_for(school.pk, YEAR)
    return sum(len(assess(candidate_of(s, outlooks[s.pk]), catalogue, rules).by_programme) for s in students)

"""Reading stored forecasts, with real results laid over them."""

from collections.abc import Iterable
from functools import lru_cache
from typing import Any

from django.db.models import QuerySet

from predictions.scores.forest.combinations import all_combinations
from predictions.scores.forest.national import Distribution, National, built_in
from predictions.scores.forest.outlook import Estimate, Kinship, Outlook
from predictions.scores.models import Forecast, NationalFigure
from students import curriculum
from students.models import Marks, School, Student
from students.queries import rows_of


def national_for(school: School | int) -> National:
    """The built-in figures, and those that this school imported."""
    rows = NationalFigure.objects.filter(school=school).order_by("year", "code")
    imported = rows.values_list("year", "code", "mean", "sd", "points")
    return _with_imported(tuple((*row, tuple(points)) for *row, points in imported))


def outlook_for(student: Student) -> Outlook | None:
    """None for a student who opted out, or has neither a forecast nor a result."""
    return outlooks_for([student]).get(student.pk)


def outlooks_for(students: QuerySet[Student] | Iterable[Student]) -> dict[int, Outlook]:
    """By student id, for students of one school. Leaves out those with no outlook."""
    included = [student for student in students if not student.opted_out]
    if not included:
        return {}
    stored = rows_of(included, Forecast.objects.values_list("student", "exam_year", "content"))
    forecasts = {(pk, year): content for pk, year, content in stored}
    results = dict(rows_of(included, Marks.objects.filter(period="exam").values_list("student", "scores")))
    national = national_for(included[0].school_id)
    outlooks = {
        student.pk: unpack(forecasts.get((student.pk, student.exam_year)), student, national).with_results(
            results.get(student.pk, {})
        )
        for student in included
    }
    return {pk: outlook for pk, outlook in outlooks.items() if outlook.papers}


def pack(outlook: Outlook) -> dict[str, Any]:
    papers = {paper: list(estimate[:6]) for paper, estimate in outlook.papers.items()}
    basis = {"stage": outlook.stage, "history": outlook.history, "mocks": outlook.mocks}
    return {"papers": papers, "kinship": list(outlook.kinship), **basis}


def unpack(content: dict[str, Any] | None, student: Student, national: National) -> Outlook:
    year, electives = student.exam_year, tuple(student.electives)
    if not content:
        return Outlook(year, {}, electives, student.language, national=national)
    stored = content["papers"]  # in no order, on PostgreSQL
    papers = {paper: Estimate(*stored[paper]) for paper in curriculum.papers(year) if paper in stored}
    basis = {name: content[name] for name in ("stage", "history", "mocks")}
    kinship = Kinship(*content["kinship"])
    return Outlook(year, papers, electives, student.language, kinship=kinship, national=national, **basis)


def record_seen(student: Student, outlook: Outlook) -> None:
    """Keep what the student is being shown, to judge it when the results come. Most visits write nothing."""
    shown = {paper: list(estimate[:3]) for paper, estimate in outlook.papers.items() if not estimate.real}
    forecast = Forecast.objects.filter(student=student)
    seen = forecast.values_list("seen", flat=True).first() or {}
    if seen | shown != seen:
        forecast.update(seen=seen | shown)


@lru_cache(maxsize=32)
def _with_imported(rows: tuple[tuple[Any, ...], ...]) -> National:
    imported = {
        (year, code): Distribution(points, mean, sd, 30 if code in all_combinations() else 10)
        for year, code, mean, sd, points in rows
    }
    return National(built_in().figures | imported) if imported else built_in()

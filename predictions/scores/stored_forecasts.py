"""Forecasts as they are stored. Pages read them through `predictions.situation`."""

from dataclasses import replace
from functools import lru_cache
from typing import Any

from predictions.scores.forest.combinations import all_combinations
from predictions.scores.forest.estimates import Estimate, Kinship
from predictions.scores.forest.national import Distribution, National, built_in
from predictions.scores.forest.outlook import Outlook
from predictions.scores.models import Forecast, NationalFigure
from students import curriculum
from students.core import writes
from students.core.disk import unless_full
from students.models import School, Student

SEEN_FIELDS = ("score", "low", "high")
STORED_FIELDS = (*SEEN_FIELDS, "percentile", "own_sd", "shock_sd")


def national_for(school: School | int) -> National:
    """The built-in figures, and those that this school imported."""
    rows = NationalFigure.objects.filter(school=school).order_by("year", "code")
    imported = rows.values_list("year", "code", "mean", "sd", "points")
    return _with_imported(tuple((*row, tuple(points)) for *row, points in imported))


def pack(outlook: Outlook) -> dict[str, Any]:
    papers = {paper: _named(estimate, STORED_FIELDS) for paper, estimate in outlook.papers.items()}
    basis = {"stage": outlook.stage, "history": outlook.history, "mocks": outlook.mocks}
    return {"papers": papers, "kinship": outlook.kinship._asdict(), **basis}


def unpack(content: dict[str, Any] | None, student: Student, national: National) -> Outlook:
    year, electives = student.exam_year, tuple(student.electives)
    blank = Outlook(
        year, {}, electives, student.language, national=national, exempt=student.language_exempt
    )
    if not content:
        return blank
    stored = content["papers"]  # in no order, on PostgreSQL
    papers = {
        paper: Estimate(**stored[paper]).rounded()
        for paper in curriculum.papers(year)
        if paper in stored
    }
    basis = {name: content[name] for name in ("stage", "history", "mocks")}
    return replace(blank, papers=papers, kinship=Kinship(**content["kinship"]), **basis)


def record_seen(student: Student, outlook: Outlook) -> None:
    """Keep what the student is being shown, to judge it when the results come.

    Most visits write nothing, and none waits for the write.
    """
    shown = {
        paper: _named(estimate, SEEN_FIELDS)
        for paper, estimate in outlook.papers.items()
        if not estimate.real
    }
    forecast = Forecast.objects.filter(student=student)
    seen = forecast.values_list("seen", flat=True).first() or {}

    def keep() -> None:
        with unless_full(f"What student {student.pk} saw of their forecast was not kept."):
            forecast.update(seen=seen | shown)

    if seen | shown != seen:
        writes.in_background(keep)


def _named(estimate: Estimate, fields: tuple[str, ...]) -> dict[str, float]:
    return {field: getattr(estimate, field) for field in fields}


@lru_cache(maxsize=32)
def _with_imported(rows: tuple[tuple[Any, ...], ...]) -> National:
    imported = {
        (year, code): Distribution(points, mean, sd, 30 if code in all_combinations() else 10)
        for year, code, mean, sd, points in rows
    }
    return National(built_in().figures | imported) if imported else built_in()

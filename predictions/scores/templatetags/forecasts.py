"""The forecast half of a student's page, and the words that forecast pages share."""

from functools import cache
from typing import TYPE_CHECKING, Any

from django import template
from django.utils.translation import gettext

from predictions.scores.forest.combinations import TRADITIONAL
from predictions.scores.forest.outlook import STAGE_NAMES, Option, Outlook
from predictions.scores.outlooks import record_seen
from predictions.scores.pages.trend import trends
from students import curriculum
from students.formats import estimate, label, localised
from students.models import Role, Student
from students.periods import period_label
from students.records.transcript import Transcript

if TYPE_CHECKING:
    from predictions.scores.forest.explaining import Reason

register = template.Library()
SHORT_LIST = 4  # as many combinations as four papers can make


@register.inclusion_tag("scores/_forecast.html", takes_context=True)
def student_forecast(
    context: template.Context, student: Student, outlook: Outlook, marks: Transcript
) -> dict[str, Any]:
    request = context["request"]
    if request.user.role == Role.STUDENT:
        record_seen(student, outlook)
    return {"request": request, "student": student, "outlook": outlook, "trends": trends(marks, outlook)}


@register.inclusion_tag("scores/_scores.html")
def scores(outlook: Outlook, gently: bool = False) -> dict[str, Any]:
    """Subjects by block, then combinations. Forecasts of papers that were not sat are left out after the exam."""
    sitting, options = outlook.sitting, outlook.combinations()
    best = _short_list(options)
    shown = {option.combination.code for option in best}
    core = [paper for paper in (*curriculum.COMPULSORY_PAPERS, "foreign_language") if paper in outlook.papers]

    def rows(papers: list[str] | tuple[str, ...]) -> list[dict[str, Any]]:
        return [
            {
                "paper": p,
                "estimate": outlook.papers[p],
                "chosen": p in outlook.electives,
                "was": outlook.replaced.get(p),
            }
            for p in papers
            if p in sitting or not outlook.has_sat
        ]

    return {
        "outlook": outlook,
        "gently": gently,
        "is_forecast": any(not outlook.papers[paper].real for paper in sitting) and not outlook.has_sat,
        "core": rows(core),
        "blocks": [(block, rows(block.papers)) for block in outlook.blocks()],
        "new_exam": outlook.exam_year >= curriculum.NEW_EXAM_YEAR,
        "best": best,
        "others": _rows_of([option for option in options if option.combination.code not in shown]),
    }


def _short_list(options: list[Option]) -> list[Option]:
    """The highest totals, and the best of the traditional combinations, which far more programmes accept."""
    traditional = [n for n, option in enumerate(options) if option.combination.code in TRADITIONAL][:2]
    return [option for n, option in enumerate(options) if n < SHORT_LIST or n in traditional]


def _rows_of(options: list[Option]) -> list[tuple[str, ...]]:
    """Dozens of rows, so they are worded here, where each name is translated once."""
    name = cache(label)
    return [
        (
            combination.code,
            ", ".join(map(name, combination.subjects)),
            ", ".join(map(name, needs)),
            *map(estimate, total[:3]),
            str(rank(total.percentile)),
        )
        for combination, needs, total in options
    ]


@register.filter
def in_words(reason: "Reason") -> str:
    facts = {"subject": label(reason.subject), "mark": estimate(reason.mark), "others": estimate(reason.cohort_mark)}
    if not reason.period:
        return gettext("%(subject)s marks average %(mark)s; the cohort's, %(others)s") % facts
    facts["period"] = period_label(*reason.period)
    return gettext("%(subject)s (%(period)s): %(mark)s; the cohort's mean, %(others)s") % facts


@register.filter
def stage_name(stage: int | str) -> str:
    return gettext(STAGE_NAMES[int(stage)])


@register.filter
def rank(percentile: float) -> int:
    """No one is promised the very top or bottom."""
    return min(max(round(percentile), 1), 99)


@register.filter
def measure(value: float | None) -> str:
    return "–" if value is None else localised(f"{value:z.2f}").replace("-", "−")

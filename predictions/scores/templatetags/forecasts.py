"""The forecast half of a student's page, and the words that forecast pages share."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from django import template
from django.utils.html import format_html
from django.utils.translation import gettext

from predictions.scores.forest.outlook import STAGE_NAMES, Estimate, Outlook
from predictions.scores.outlooks import record_seen
from predictions.scores.pages.combinations import best_and_others
from predictions.scores.pages.trend import trends
from students import curriculum
from students.formats import estimate, label, localised, mark
from students.models import Role, Student
from students.periods import period_label
from students.records.transcript import Transcript
from students.templatetags.charts import range_bar

if TYPE_CHECKING:
    from predictions.scores.forest.explaining import Reason

register = template.Library()
LOW_RANK = 20


@register.inclusion_tag("scores/_forecast.html", takes_context=True)
def student_forecast(
    context: template.Context, student: Student, outlook: Outlook, marks: Transcript
) -> dict[str, Any]:
    request = context["request"]
    if request.user.role == Role.STUDENT:
        record_seen(student, outlook)
    return {"request": request, "student": student, "outlook": outlook, "trends": trends(marks, outlook)}


@register.inclusion_tag("scores/_scores.html")
def scores(outlook: Outlook, gently: bool = False, others_url: str = "") -> dict[str, Any]:
    """Subjects by block, then combinations. Forecasts of papers that were not sat are left out after the exam."""
    sitting, (best, others) = outlook.sitting, best_and_others(outlook)
    core = [paper for paper in (*curriculum.COMPULSORY_PAPERS, "foreign_language") if paper in outlook.papers]

    def rows(papers: Iterable[str]) -> list[tuple[Any, ...]]:
        shown = (paper for paper in papers if paper in sitting or not outlook.has_sat)
        return [(p, outlook.papers[p], outlook.replaced.get(p), p in outlook.electives) for p in shown]

    return {
        "outlook": outlook,
        "gently": gently,
        "is_forecast": any(not outlook.papers[paper].real for paper in sitting) and not outlook.has_sat,
        "core": rows(core),
        "blocks": [(block, rows(block.papers)) for block in outlook.blocks()],
        "new_exam": outlook.exam_year >= curriculum.NEW_EXAM_YEAR,
        "best": best,
        "others": others,
        "others_url": others_url,
    }


@register.simple_tag
def score_line(score: Estimate, gently: bool = False, was: Estimate | None = None) -> str:
    """A score, its range and its rank. `was` is the forecast that a real result replaced."""
    if score.real:
        shown, detail = mark(score.score), f"{gettext('Forecast')} {_with_range(was)}" if was else ""
    else:
        ends = estimate(score.low), estimate(score.high)
        shown = estimate(score.score)
        detail = format_html('<span class="sr-only">{} </span>{} – {}', gettext("Range (80%)"), *ends)
    bar = range_bar(score.low, score.score, score.high, score.top)
    line = '<b class="score">{}</b> {} <small class="detail"><span>{}</span> <span>{}</span></small>'
    return format_html(line, shown, bar, detail, _rank_in_words(score, gently))


def _with_range(score: Estimate) -> str:
    return f"{estimate(score.score)} ({estimate(score.low)}–{estimate(score.high)})"


def _rank_in_words(score: Estimate, gently: bool) -> str:
    """A student is not greeted with a low rank; the target page gives it."""
    if gently and score.percentile < LOW_RANK:
        return "" if score.real else gettext("plenty of room to rise")
    share = {"share": rank(score.percentile)}
    if score.top > 10:
        return gettext("above %(share)s%% of those who sit it") % share
    return gettext("above %(share)s%% of the country") % share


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

"""How scores are drawn, and the words that forecast pages share."""

from collections.abc import Collection
from typing import TYPE_CHECKING, Any, NamedTuple

from django import template
from django.utils.formats import number_format
from django.utils.html import format_html
from django.utils.translation import gettext

from predictions.scores.forest.combinations import TRADITIONAL
from predictions.scores.forest.estimates import Estimate
from predictions.scores.forest.outlook import (
    BASIS_NAMES,
    LANGUAGE,
    STAGE_NAMES,
    Block,
    Option,
    Outlook,
    Paper,
)
from predictions.scores.marking_notes import marking_notes
from students import curriculum
from students.core.formats import estimate, label, mark
from students.core.templatetags.charts import range_bar
from students.models import School
from students.periods import period_label

if TYPE_CHECKING:
    from predictions.scores.forest.explaining import Reason

register = template.Library()
LOW_RANK = 20
SHORT_LIST = 4  # as many combinations as four papers can make


def best_and_others(outlook: Outlook) -> tuple[list[Option], list[Option]]:
    """The highest totals, and the best traditional combination.

    Far more programmes accept the traditional ones.
    """
    options = outlook.combinations()
    traditional = [option for option in options if option.combination.code in TRADITIONAL]
    best = {*options[:SHORT_LIST], *traditional[:2]}
    shown = [option for option in options if option in best]
    others = [option for option in options if option not in best]
    return shown, others


class PaperRow(NamedTuple):
    paper: Paper
    was: Estimate | None  # the forecast that a result replaced
    chosen: bool


class PaperGroup(NamedTuple):
    title: str
    rows: list[PaperRow]
    block: Block | None = None


@register.inclusion_tag("scores/_scores.html")
def scores(outlook: Outlook, gently: bool = False, others_url: str = "") -> dict[str, Any]:
    """Subjects, then combinations. `gently` is for a student: folded, and with no low ranks."""
    best, others = best_and_others(outlook)
    is_new_exam = outlook.exam_year >= curriculum.NEW_EXAM_YEAR
    groups = groups_by_sitting(outlook) if is_new_exam else groups_by_block(outlook)
    return {
        "outlook": outlook,
        "gently": gently,
        "is_forecast": any(not estimate.real for estimate in outlook.papers.values()),
        "groups": [group for group in groups if group.rows],
        "block_means": outlook.blocks() if is_new_exam else [],
        "best": best,
        "others": others,
        "others_url": others_url,
    }


def groups_by_sitting(outlook: Outlook) -> list[PaperGroup]:
    """Since 2025 nobody sits a block, so the student's own papers come first."""
    sat = {*curriculum.COMPULSORY_PAPERS, *outlook.electives, *outlook.absent}
    if outlook.electives_known:
        sat.update(outlook.sitting)
    if outlook.exemption_counts:
        sat.add(LANGUAGE)
    rest = set(curriculum.papers(outlook.exam_year)) - sat
    title = gettext("Other subjects") if outlook.electives_known else gettext("Possible electives")
    return [
        PaperGroup(gettext("Exam papers"), paper_rows(outlook, sat)),
        PaperGroup(title, paper_rows(outlook, rest)),
    ]


def groups_by_block(outlook: Outlook) -> list[PaperGroup]:
    core = paper_rows(outlook, curriculum.fixed_papers(outlook.exam_year))
    groups = [PaperGroup(gettext("Core subjects"), core)]
    means = {block.code: block for block in outlook.blocks()}
    for code, papers in curriculum.blocks(outlook.exam_year).items():
        groups.append(PaperGroup(label(code), paper_rows(outlook, papers), means.get(code)))
    return groups


def paper_rows(outlook: Outlook, codes: Collection[str]) -> list[PaperRow]:
    rows = []
    for paper in outlook.listed_papers():
        if paper.code in codes:
            was = outlook.replaced.get(paper.code)
            rows.append(PaperRow(paper, was, paper.code in outlook.electives))
    return rows


@register.inclusion_tag("scores/_marking.html")
def marking_notice(school: School, year: int | None = None) -> dict[str, Any]:
    """For staff: where one cohort, or each of them, was marked unusually kindly or hard."""
    return {"notes": marking_notes(school, year)}


@register.filter
def basis_name(basis: str) -> str:
    return gettext(BASIS_NAMES[basis])


@register.simple_tag
def score_line(score: Estimate, gently: bool = False, was: Estimate | None = None) -> str:
    """A score, its range and its rank. `was` is the forecast that a real result replaced."""
    if score.real:
        detail = f"{gettext('Forecast')} {_with_range(was)}" if was else ""
    else:
        ends = estimate(score.low), estimate(score.high)
        detail = format_html(
            '<span class="sr-only">{} </span>{} – {}', gettext("Range (80%)"), *ends
        )
    if score.adjusted:
        detail = format_html(
            '{} <span class="badge warn">{}</span>', detail, basis_name("adjusted")
        )
    bar = range_bar(score.low, score.score, score.high, score.top)
    line = (
        '<b class="score">{}</b> {} <small class="detail"><span>{}</span> <span>{}</span></small>'
    )
    return format_html(line, mark(score.score), bar, detail, _rank_in_words(score, gently))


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
    facts = {
        "subject": label(reason.subject),
        "mark": estimate(reason.mark),
        "others": estimate(reason.cohort_mark),
    }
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
    return "–" if value is None else number_format(f"{value:z.2f}").replace("-", "−")

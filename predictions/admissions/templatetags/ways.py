"""How a page tells a student's way into a programme."""

from collections import defaultdict
from fractions import Fraction
from typing import Any

from django import template
from django.utils.translation import gettext

from predictions.admissions import credentials
from predictions.admissions.chances.chance import Chance
from predictions.admissions.chances.formulas import Part
from predictions.catalogue.methods import EXAM_SCALES, TEST_SCALES
from predictions.catalogue.types import Programme
from predictions.situation.university_rules import SOURCE_NAMES
from students.core.formats import estimate, figure, label, mark, signed
from students.core.language import say

register = template.Library()


@register.inclusion_tag("admissions/_standing.html", takes_context=True)
def standing(
    context: template.Context,
    chance: Chance,
    brief: bool = False,
    alone: bool = False,
    rates_others: bool = True,
) -> dict[str, Any]:
    """Which way gives the chance, how its total adds up, and how that stands against the cut-off.

    `brief` leaves out the sum and the last cut-off. `alone` is for a list of every way.
    Without `rates_others` the other ways are only named, so that a wish shows one percentage.
    """
    # A bar is said once for the whole page.
    is_barred = context["applicant"].is_barred_from(chance.programme)
    is_large = chance.method in ("vact", "hsa", "vsat")
    shown = {
        "chance": chance,
        "total": figure(chance.total) if is_large else mark(chance.total),
        "expected": figure(round(chance.expected_cutoff))
        if is_large
        else estimate(chance.expected_cutoff),
        "scale": "" if chance.cutoff.scale == 30 else str(chance.cutoff.scale),
        "name": gettext("Your score") if alone else say(chance.way),
        "others": [] if alone or is_barred else chance.others,
        "rates_others": rates_others,
        "obstacle": None if is_barred else chance.obstacle,
    }
    if brief:
        return shown
    return shown | {
        "sum": as_a_sum(chance),
        "last": figure(chance.cutoff.score or 0) if is_large else mark(chance.cutoff.score),
        "offset": signed(chance.offer.offset, 2) if chance.offer.offset else "",
    }


@register.inclusion_tag("admissions/_ways.html", takes_context=True)
def ways_into(context: template.Context, programme: Programme) -> dict[str, Any]:
    """List items: the ways that give a chance, the best first, and then those that give none."""
    applicant = context["applicant"]
    (best,) = applicant.chances_of([programme])
    ways = []
    if best:
        ways = [best] if applicant.is_barred_from(programme) else [best, *best.others]
    misses_papers = programme.options and not any(way.method == "exam" for way in ways)
    return {
        "applicant": applicant,
        "ways": ways,
        "why_not_by_exam": applicant.why_no_chance(programme)
        if misses_papers and applicant.assessment
        else None,
        "unrated": applicant.unrated_ways(programme),
    }


def as_a_sum(chance: Chance) -> str:
    """Such as "(Toán 8,0 × 2 + Lý 7,0 + Hóa 7,0) × 3/4 + ưu tiên 0,5".

    Empty for a test score by itself.
    """
    extras = []
    if chance.bonus:
        extras.append(gettext("bonus %(points)s") % {"points": mark(chance.bonus)})
    if chance.priority:
        extras.append(gettext("priority %(points)s") % {"points": mark(chance.priority)})
    if chance.method in TEST_SCALES:
        score = figure(chance.odds.candidate.credentials[chance.method])
        return " + ".join([score, *extras]) if extras else ""
    is_three_marks = len(chance.terms) == 3 and chance.cutoff.scale in EXAM_SCALES
    return " + ".join([three_marks(chance) if is_three_marks else by_source(chance), *extras])


def three_marks(chance: Chance) -> str:
    unit = min(weight for _, _, weight in chance.terms)
    terms = []
    for part, score, weight in chance.terms:
        term = f"{label(part.subject)} {mark(score)}{remark_on(part, chance)}"
        terms.append(term if weight == unit else f"{term} × {figure(weight / unit)}")
    rescaling = Fraction(unit).limit_denominator(100)
    return " + ".join(terms) if rescaling == 1 else f"({' + '.join(terms)}) × {rescaling}"


def remark_on(part: Part, chance: Chance) -> str:
    if part.source == "mark":
        return f" ({credentials.NAMES[chance.certificate]})"
    if part.source == "exam" and chance.odds.candidate.outlook.papers[part.subject].adjusted:
        return f" ({gettext('adjusted')})"
    return ""


def by_source(chance: Chance) -> str:
    """The points that the exam, the transcript and a test each bring to a composite."""
    points: dict[str, float] = defaultdict(float)
    for part, score, weight in chance.terms:
        # A certificate's mark counts among the exam's papers.
        points["exam" if part.source == "mark" else part.source] += score * weight
    return " + ".join(
        f"{gettext(SOURCE_NAMES[source])} {mark(points[source])}" for source in points
    )

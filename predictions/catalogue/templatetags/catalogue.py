from typing import NamedTuple
from urllib.parse import urlsplit

from django import template
from django.utils.html import format_html
from django.utils.translation import get_language, gettext

from predictions.catalogue.methods import CERTIFICATE_NAMES, METHOD_NAMES
from predictions.catalogue.study_fields import about
from predictions.catalogue.types import (
    CORRECTED_HERE,
    LEVEL_NAMES,
    OWN_NOTICE,
    OWNERSHIP_NAMES,
    AcceptedCombination,
    Fee,
    Field,
    Programme,
    University,
)
from students.core import formats

TERMS = METHOD_NAMES | LEVEL_NAMES | OWNERSHIP_NAMES

register = template.Library()


class Headline(NamedTuple):
    scores: str
    scale: str  # "/40", or nothing for 30
    caption: str


@register.filter
def headline(programme: Programme) -> Headline | None:
    """The lowest and highest of the latest cut-offs, on exam scores where there are any."""
    scored = [row for row in programme.cutoffs if row.score]
    if not scored:
        return None
    last = (
        programme.options[0].cutoff
        if programme.options
        else max(scored, key=lambda row: (row.year, not row.converted))
    )
    scores = sorted(
        {row.score or 0 for row in programme.latest(last.method) if row.scale == last.scale}
    )
    return Headline(
        scores="–".join(map(formats.mark, dict.fromkeys([scores[0], scores[-1]]))),
        scale="" if last.scale == 30 else f"/{last.scale or '?'}",
        caption=str(last.year) if last.method == "exam" else f"{last.year} · {term(last.method)}",
    )


@register.filter
def whereabouts(programme: Programme) -> str:
    return " · ".join(filter(None, [programme.university.name, programme.code]))


@register.filter
def place_and_ownership(university: University) -> str:
    ownership = term(university.ownership) or gettext("Not known if public or private")
    return " · ".join(filter(None, [university.place, ownership]))


@register.filter
def fee_amount(fee: Fee | None) -> str:
    if not fee:
        return gettext("Fee not known")
    amount = "–".join(map(formats.figure, dict.fromkeys([fee.low, fee.high])))
    year = fee.school_year or gettext("year not stated")
    return gettext("%(amount)s million a year (%(year)s)") % {"amount": amount, "year": year}


@register.filter(name="fee")
def fee_on_a_card(fee: Fee | None) -> str:
    if fee and not fee.own:
        return gettext("school-wide %(fee)s") % {"fee": fee_amount(fee)}
    return fee_amount(fee)


@register.inclusion_tag("catalogue/_about_field.html")
def about_field(group: Field) -> dict[str, str]:
    return {"line": about(group, get_language() or "")}


@register.filter
def term(code: str) -> str:
    """The name of a method, a level, a kind of owner or a certificate."""
    if not code:
        return ""
    return CERTIFICATE_NAMES.get(code) or gettext(TERMS[code])


@register.filter
def source_link(source: str) -> str:
    """In "https://a.vn/page via github.com/b/c", the first is the publisher and becomes a link."""
    publisher, _, copier = source.partition(" via github.com/")
    if copier:
        return format_html(
            "{} ({} github.com/{})", publisher_link(publisher), gettext("copied by"), copier
        )
    return publisher_link(source)


def publisher_link(publisher: str) -> str:
    """Anything but a web address stays text."""
    if publisher in (OWN_NOTICE, CORRECTED_HERE):
        return gettext(publisher)
    try:
        parts = urlsplit(publisher)
    except ValueError:
        return publisher
    if parts.scheme not in ("http", "https") or not parts.hostname or " " in publisher:
        return publisher
    return format_html(
        '<a href="{}" rel="noopener noreferrer nofollow">{}</a>', publisher, parts.hostname
    )


@register.filter
def weighted_subjects(option: AcceptedCombination) -> str:
    names = []
    for subject, weight in zip(option.subjects, option.weights, strict=True):
        names.append(formats.label(subject) + (f" ×{weight}" if weight > 1 else ""))
    return ", ".join(names)

"""A copy of what the school holds on one student.

Counselors' private notes and reasons are not part of it.
"""

from collections.abc import Iterator
from typing import Any

from django.utils.timezone import localtime
from django.utils.translation import gettext as _

from predictions.admissions.advice.preferences import DISTANCES, OWNERSHIPS
from predictions.admissions.adviser import name_of_major
from predictions.admissions.forms import FiltersForm
from predictions.admissions.interests import ANSWERS, QUESTIONS
from predictions.answers.personal_data import as_typed
from predictions.counseling.classification import classify_one
from predictions.counseling.overrides import overridden
from predictions.counseling.revision.lists import placements_of
from predictions.reports.workbook import record_sheets
from predictions.situation.situations import Situation
from students.core.formats import figure, label
from students.core.language import say
from students.core.messages import Message
from students.grades import personal_data, wording
from students.models import Student
from students.periods import period_label
from students.tables.writing import excel_bytes


def own_data_workbook(situation: Situation) -> bytes:
    student = situation.student
    rest = [
        *_identifiers(student),
        *_counseling(situation),
        *_interests(student),
        *_checklist(student),
        *_consents(student),
        *_form_answers(student),
        *_history(student),
    ]
    sheets = {
        **record_sheets([student], situation.for_student),
        _("Other data"): ([_("Kind"), _("About"), _("Value")], rest),
    }
    return excel_bytes(sheets)


def _identifiers(student: Student) -> Iterator[list[Any]]:
    yield [_("Details"), _("National ID"), student.masked_national_id]
    yield [_("Details"), _("Ministry code"), student.ministry_code]
    yield [
        _("Details"),
        _("Exempt from the language paper by a certificate"),
        student.language_exempt,
    ]
    if hasattr(student, "user"):
        yield [_("Details"), _("Username"), student.user.username]


def _counseling(situation: Situation) -> Iterator[list[Any]]:
    student, found = situation.student, classify_one(situation)
    for advice in student.advice.all():
        yield [_("Advice"), localtime(advice.created_at), advice.text]
    for paper, score in found.targets.items():
        yield [_("Targets"), label(paper), score]
    for value in overridden(found, for_student=True):
        yield [_("Adjusted by a counselor"), value.name, value.judged]
    if not situation.is_hidden:  # a class's level would give the forecast away
        for placement in placements_of(student):
            yield [_("Revision class"), label(placement.plan.paper), placement.class_name]


def _interests(student: Student) -> Iterator[list[Any]]:
    profile = getattr(student, "advice_profile", None)
    if not profile:
        return
    if profile.intention:
        yield [_("Interests"), _("Plan after school"), profile.get_intention_display()]
    for question, activity in QUESTIONS.items():
        if question in profile.answers:
            yield [_("Interests"), _(activity), _(ANSWERS[profile.answers[question]])]
    for name, chosen in profile.filters.items():
        yield [_("Filters"), *_filter_in_words(name, chosen)]
    for kind, score in profile.credentials.items():
        yield [_("Other test scores"), kind.upper(), score]


def _filter_in_words(name: str, chosen: Any) -> tuple[str, Any]:
    if name == "fields":
        return _("Majors"), ", ".join(map(name_of_major, chosen))
    if name == "provinces":
        return _("Provinces, besides those within the distance"), ", ".join(chosen)
    if name == "universities":
        return _("Only these universities, at any place and fee"), ", ".join(chosen)
    if name == "distance":
        chosen = _(DISTANCES[chosen]) if chosen else _("Anywhere, the nearest first")
    elif name == "ownership":
        chosen = _(OWNERSHIPS[chosen]) if chosen else _("Both")
    elif name == "budget":
        chosen = chosen or None  # 0 is no limit
    return str(FiltersForm.base_fields[name].label), chosen


def _checklist(student: Student) -> Iterator[list[Any]]:
    for tick in student.ticks.order_by("at"):
        who = _("ticked by the student") if tick.by_student else _("ticked by staff")
        yield [_("Admission checklist"), localtime(tick.at), f"{tick.get_step_display()} · {who}"]


def _consents(student: Student) -> Iterator[list[Any]]:
    for consent in student.consents.all():
        decision = _("Agreed") if consent.agreed else _("Opted out")
        yield [
            _("Consent"),
            localtime(consent.at),
            f"{decision} · {consent.get_given_by_display()} {consent.evidence}",
        ]


def _form_answers(student: Student) -> Iterator[list[Any]]:
    for response in student.form_responses.order_by("answered_at"):
        for question, answer in as_typed(response):
            yield [_("Form answers"), localtime(response.answered_at), f"{question}: {answer}"]


def _history(student: Student) -> Iterator[list[Any]]:
    for at, slot, values, replaced in personal_data.statements_about(student):
        text = _fields_in_words(values, replaced)
        if slot:
            text = f"{period_label(*slot)} · {text}"
        if at:
            yield [_("Imported files"), localtime(at), text]
        else:
            yield [_("Typed in, or stored earlier"), None, text]
    for alias in student.aliases.all():
        text = _fields_in_words(alias.identity | {"exam_year": alias.exam_year}, {})
        yield [_("Imported files"), _("Also listed as"), text]
    if count := personal_data.count_rows_in_doubt(student):
        yield [_("Imported files"), _("Rows in doubt"), count]


def _fields_in_words(values: dict[str, Any], replaced: dict[str, Any]) -> str:
    """Such as "Toán: 8,5; Ngữ văn: 6 → 7"."""
    parts = []
    for field, value in values.items():
        text = _value_in_words(field, value)
        if earlier := _value_in_words(field, replaced.get(field)):
            text = f"{earlier} → {text or '–'}"
        if text:
            parts.append(f"{say(wording.field_name(field))}: {text}")
    return "; ".join(parts)


def _value_in_words(field: str, value: Any) -> str:
    worded = wording.value_in_words(field, value)
    if isinstance(worded, Message):
        return say(worded)
    if isinstance(worded, bool):
        return _("Yes") if worded else _("No")
    if isinstance(worded, float):
        return figure(worded)
    return "" if worded is None else str(worded)

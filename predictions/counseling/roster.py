"""The roster's lines, for the page and for Excel."""

from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any, NamedTuple

from django.core.paginator import Page, Paginator
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from predictions.admissions.models import Outcome
from predictions.catalogue.snapshot import Catalogue
from predictions.catalogue.store import catalogue_for
from predictions.counseling import notes
from predictions.counseling.concerns import Concern, concerns_of
from predictions.counseling.models import Note, Summary
from predictions.counseling.rules.leaning import LEANING_NAMES
from predictions.counseling.selection import FOLLOW_UP, Selection
from students import curriculum
from students.core.formats import label, labels
from students.models import Student
from students.tables.writing import excel_bytes

PER_PAGE = 50  # the largest class
_RELATED = ("summary", "outcome")
_FOLLOW_UP = Concern("follow_up", FOLLOW_UP, "", 0)


class RosterLine(NamedTuple):
    student: Student
    summary: Summary  # blank while the student has none
    concerns: list[Concern]
    leaning: str
    electives: str
    score: float | None  # in the paper asked for
    destination: str


def page_of(selection: Selection, number: str | None) -> tuple["Page[int]", list[RosterLine]]:
    """The bare ids are sorted, and only a page of students is then fetched."""
    found = selection.students.values_list("pk", flat=True)
    # Counting a narrowed list costs as much as reading its ids, so it is read once.
    page = Paginator(list(found) if selection.is_narrowed else found, PER_PAGE).get_page(number)
    ids = list(page)
    students = Student.objects.select_related(*_RELATED).in_bulk(ids)
    due = notes.follow_ups_due(selection.cohort.user).filter(student__in=ids)
    return page, _lines((students[pk] for pk in ids if pk in students), due, selection.paper)


def _lines(
    students: Iterable[Student], follow_ups: QuerySet[Note], paper: str = ""
) -> list[RosterLine]:
    due = set(follow_ups.values_list("student", flat=True))
    leanings = {code: _(name) for code, name in LEANING_NAMES.items()}
    names_of = cache(labels)  # a page has only a few different pairs of electives
    lines = []
    for student in students:
        summary = getattr(student, "summary", None) or Summary()
        concerns = concerns_of(summary)
        if student.pk in due:
            concerns.append(_FOLLOW_UP)
        line = RosterLine(
            student=student,
            summary=summary,
            concerns=concerns,
            leaning=leanings.get(summary.leaning, ""),
            electives=names_of(tuple(student.electives)),
            score=summary.scores.get(paper),
            destination=student.outcome.destination if hasattr(student, "outcome") else "",
        )
        lines.append(line)
    return lines


def workbook(selection: Selection) -> bytes:
    due = notes.follow_ups_due(selection.cohort.user).filter(student__in=selection.cohort.students)
    shown = _lines(selection.students.select_related(*_RELATED, "advice_profile"), due)
    offered = (*curriculum.papers(selection.cohort.year), *curriculum.BLOCK_NAMES)
    scored: set[str] = set()
    for line in shown:
        scored.update(line.summary.scores)
    codes = [code for code in offered if code in scored]
    headers = [
        _("Student code"),
        _("Full name"),
        _("Class"),
        _("Academic level"),
        _("Exam electives"),
        _("Plan after school"),
        _("Graduation score"),
        _("Chance of not passing (%)"),
        _("Best combination"),
        _("Combination total"),
        _("Needs attention"),
        _("Revision list"),
        _("Block leaning"),
        _("Adjusted by a counselor"),
        _("Where they went"),
        _("Admitted to"),
        _("University code"),
        _("Programme code"),
        # Not the bare subject, which the importer of grade files would take for real marks.
        *(_("Forecast or result: %(subject)s") % {"subject": label(code)} for code in codes),
    ]
    catalogue = catalogue_for(selection.cohort.user.school_id, selection.cohort.year)
    rows = (_cells(line, codes, catalogue) for line in shown)
    return excel_bytes({_("Students"): (headers, rows)})


def _cells(line: RosterLine, codes: Sequence[str], catalogue: Catalogue) -> list[Any]:
    student, summary = line.student, line.summary
    outcome = getattr(student, "outcome", None) or Outcome()
    profile = getattr(student, "advice_profile", None)
    return [
        student.code,
        student.full_name,
        student.class_name,
        summary.level,
        line.electives,
        profile.get_intention_display() if profile else "",
        summary.graduation_score,
        None if summary.fail_chance is None else round(100 * summary.fail_chance),
        summary.best_combination,
        summary.best_total and round(summary.best_total, 2),
        "; ".join(_(concern.label) for concern in line.concerns),
        labels(sorted(summary.revise, key=summary.revise.get)),
        line.leaning,
        "x" if summary.overridden else "",
        line.destination,
        outcome.admitted_to,
        *outcome.codes_in(catalogue),
        *map(summary.scores.get, codes),
    ]

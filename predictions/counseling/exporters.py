"""A cohort's lists in Excel: the roster, the details to fill in and July's checklist."""

from collections.abc import Set
from functools import cached_property

from django.db.models import QuerySet
from django.http import QueryDict
from django.urls import reverse

from predictions.catalogue.store import catalogue_for
from predictions.counseling import checklist, roster
from predictions.counseling.cohorts import VisibleCohort
from predictions.counseling.details import changes
from predictions.counseling.selection import Selection
from students.access import STAFF, Request
from students.core.exports.exporters import Exporter, Options
from students.core.messages import Message, Report, gettext_noop
from students.models import Student

MOST_AT_ONCE = 2000  # students; they take under a second


def options_of(request: Request) -> Options:
    return {"year": VisibleCohort.asked_for(request).year, "query": request.GET.urlencode()}


class CohortList(Exporter):
    """Its options are the `year` and the `query` of the page that offers it."""

    page: str
    roles = STAFF
    is_reused = False  # nothing announces a release, a consent or a finished follow-up

    @cached_property
    def selection(self) -> Selection:
        year = self.options["year"]
        return Selection(VisibleCohort(self.user, year, [year]), QueryDict(self.options["query"]))

    def students(self) -> QuerySet[Student]:
        """The whole cohort, since a student who merely leaves a filter should withdraw no file."""
        return self.selection.cohort.students

    def home(self) -> str:
        query = self.selection.query.dict() | {"year": self.selection.cohort.year}
        return reverse(self.page, query=query)

    def is_quick(self) -> bool:
        return self.selection.students.count() <= MOST_AT_ONCE

    def file_name(self) -> str:
        return f"{super().file_name()} {self.selection.cohort.year}"

    def scope(self) -> Message:
        facts = {"count": self.selection.students.count(), "year": self.selection.cohort.year}
        return Message(gettext_noop("A list of %(count)s students of cohort %(year)s"), facts)

    @staticmethod
    def is_outdated_by(changed: Set[int] | None, listed: Set[int]) -> bool:
        return True  # the roster's summaries are stored after the change that they follow


class RosterList(CohortList):
    title = gettext_noop("Students")
    page = "counseling:roster"

    def content(self, report: Report) -> bytes:
        return roster.workbook(self.selection)


class DetailsList(CohortList):
    title = gettext_noop("Electives and priority")
    page = "counseling:details"

    def content(self, report: Report) -> bytes:
        return changes.workbook(self.selection.students)


class AdmissionChecklist(CohortList):
    title = gettext_noop("Admission checklist")
    page = "counseling:checklist"

    def content(self, report: Report) -> bytes:
        catalogue = catalogue_for(self.school.pk, self.selection.cohort.year)
        return checklist.workbook(self.listed, catalogue)

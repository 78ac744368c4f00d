"""The files that staff order under Reports, and which students belong in each.

`files` is imported on first use, since its libraries would slow the page that lists these.
"""

from collections.abc import Set

from django.db.models import Q, QuerySet
from django.urls import reverse

from predictions.counseling.cohorts import VisibleCohort
from predictions.situation.models import is_held
from students.access import COUNSELORS, STAFF, visible_students
from students.core.exports.exporters import Exporter, Options
from students.core.messages import InputError, Message, Report, gettext_noop
from students.core.queries import in_class_order
from students.models import Student

MOST_IN_A_ZIP = 1000  # students; it is made and kept in one piece
NOBODY = gettext_noop("There are no students to report on.")
ALL_HELD = gettext_noop("All of these students are held back. Tick those whom you want to include.")
OWN_FAMILY_ONLY = gettext_noop("Send each one only to its own family, never to a class group.")


class CohortFile(Exporter):
    """Its options are a `year`, and perhaps a `class_name`."""

    @property
    def year(self) -> int:
        return self.options["year"]

    @property
    def class_name(self) -> str | None:
        """None for every class that the user may see, and empty for students with no class."""
        return self.options.get("class_name")

    def in_its_classes(self) -> QuerySet[Student]:
        cohort = visible_students(self.user).filter(exam_year=self.year)
        return cohort if self.class_name is None else cohort.filter(class_name=self.class_name)

    def require_students(self) -> None:
        if not self.in_its_classes().exists():
            raise InputError(NOBODY)

    def home(self) -> str:
        return reverse("reports:index", query={"year": self.year})

    def file_name(self) -> str:
        return f"{super().file_name()} {self.year} {self.class_name or ''}"

    def scope(self) -> Message:
        classes: str | Message = self.class_name or Message(gettext_noop("No class"))
        if self.class_name is None:
            classes = Message(gettext_noop("All classes"))
        count = len(self.listed) or self.in_its_classes().count()
        return Message(
            gettext_noop("Cohort %(year)s · %(classes)s · Students: %(count)s"),
            {"year": self.year, "classes": classes, "count": count},
        )

    def replaces(self, earlier: Options) -> bool:
        return (earlier["year"], earlier.get("class_name")) == (self.year, self.class_name)


class Records(CohortFile):
    title = gettext_noop("Everything in Excel")
    roles = STAFF

    def students(self) -> QuerySet[Student]:
        return self.in_its_classes()

    def content(self, report: Report) -> bytes:
        from predictions.reports import files

        self.require_students()
        return files.records(self.listed, report)


class ForFamilies(CohortFile):
    """It leaves out held students, but for those whose ids are in the option `included`."""

    roles = STAFF

    def students(self) -> QuerySet[Student]:
        included = self.options.get("included", [])
        return self.in_its_classes().filter(Q(~is_held()) | Q(pk__in=included))

    def left_out(self) -> QuerySet[Student]:
        return self.in_its_classes().exclude(pk__in=self.students())

    def require_students(self) -> None:
        super().require_students()
        if not self.listed:
            raise InputError(ALL_HELD)

    def cautions(self) -> list[Message]:
        if count := self.left_out().count():
            return [Message(gettext_noop("Held back and left out: %(count)s"), {"count": count})]
        return []


class Sheets(ForFamilies):
    title = gettext_noop("Sheets to print")
    extension = "pdf"

    def content(self, report: Report) -> bytes:
        from predictions.reports import files

        self.require_students()
        return files.printed_sheets(self.school, self.listed, report)


class Pictures(ForFamilies):
    title = gettext_noop("Pictures to send")
    extension = "zip"

    def cautions(self) -> list[Message]:
        return [*super().cautions(), Message(OWN_FAMILY_ONLY)]

    def content(self, report: Report) -> bytes:
        from predictions.reports import files

        self.require_students()
        if len(self.listed) > MOST_IN_A_ZIP:
            text = gettext_noop("One zip takes at most %(limit)s students. Make it class by class.")
            raise InputError(text, limit=MOST_IN_A_ZIP)
        return files.pictures(self.school, self.listed, in_class_order(self.left_out()), report)


class PrincipalsReport(CohortFile):
    title = gettext_noop("Report for the principal")
    roles = COUNSELORS

    def content(self, report: Report) -> bytes:
        from predictions.reports import files

        self.require_students()
        cohort = VisibleCohort(self.user, self.year, [self.year])
        return files.for_the_principal(self.school, cohort, self.extension, report)

    @staticmethod
    def is_outdated_by(changed: Set[int] | None, listed: Set[int]) -> bool:
        return True  # it names nobody, but counts everybody


class WordReport(PrincipalsReport):
    extension = "docx"


class ExcelReport(PrincipalsReport):
    extension = "xlsx"


class PdfReport(PrincipalsReport):
    extension = "pdf"

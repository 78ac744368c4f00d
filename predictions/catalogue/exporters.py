"""The catalogue's two workbooks, as files to download."""

from functools import cached_property

from django.urls import reverse

from predictions.catalogue import export, store
from predictions.catalogue.snapshot import Catalogue
from predictions.catalogue.types import Programme
from students.access import COUNSELORS
from students.core.exports.exporters import Exporter
from students.core.messages import Message, Report, gettext_noop

MOST_AT_ONCE = 5000  # rows; they take under a second


class CatalogueFile(Exporter):
    roles = COUNSELORS

    @cached_property
    def catalogue(self) -> Catalogue:
        return store.whole_catalogue(self.school.pk)


class Cutoffs(CatalogueFile):
    """Its options are the words (`q`) and the filters of the search page."""

    title = gettext_noop("Cut-off data")

    @cached_property
    def programmes(self) -> list[Programme]:
        filters = dict(self.options)
        return self.catalogue.search(filters.pop("q", ""), **filters)

    def home(self) -> str:
        if self.options:
            return reverse("catalogue:index", query=self.options)
        return reverse("catalogue:data")

    def is_quick(self) -> bool:
        return sum(len(programme.cutoffs) for programme in self.programmes) <= MOST_AT_ONCE

    def file_name(self) -> str:
        return "Điểm chuẩn"

    def scope(self) -> Message:
        count = len(self.programmes)
        return Message(gettext_noop("Cut-offs of %(count)s programmes"), {"count": count})

    def content(self, report: Report) -> bytes:
        return export.workbook_of(self.catalogue, self.programmes)


class Institutions(CatalogueFile):
    title = gettext_noop("Institutions and fees")

    def home(self) -> str:
        return reverse("catalogue:institutions")

    def is_quick(self) -> bool:
        own_fees = sum(bool(each.fee and each.fee.own) for each in self.catalogue.programmes)
        return len(self.catalogue.universities) + own_fees <= MOST_AT_ONCE

    def file_name(self) -> str:
        return "Học phí"

    def content(self, report: Report) -> bytes:
        return export.institutions_workbook(self.catalogue)

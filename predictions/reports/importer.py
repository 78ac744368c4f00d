"""A counselor's upload of the province's mean scores."""

from collections.abc import Sequence
from typing import Any

from django import forms
from django.http import QueryDict
from django.utils import timezone

from predictions.reports import province
from predictions.reports.models import ProvinceMean
from predictions.reports.province_tables import VOCABULARY, ProvinceReading
from predictions.scores.importer import YearForm
from students import curriculum, years
from students.access import COUNSELORS
from students.core.exports.flow import mark_outdated
from students.core.messages import InputError, Message, Report, gettext_noop, locating
from students.grades.column_mapping import mapping_for
from students.tables.grids import File
from students.uploads.importers import Importer, Plan
from students.uploads.models import Upload

COLUMNS = (
    gettext_noop("Province"),
    gettext_noop("Year"),
    gettext_noop("Subject"),
    gettext_noop("Mean until now"),
    gettext_noop("Mean score"),
)


class ProvinceImporter(Importer):
    title = gettext_noop("Province figures")
    roles = COUNSELORS
    home = "reports:province"
    vocabulary = VOCABULARY

    def read(self, upload: Upload, files: Sequence[File], report: Report) -> ProvinceReading:
        if not upload.school.province:
            raise InputError(gettext_noop("Choose the school's province first."))
        latest_year = years.of_exams_held(timezone.localdate())[-1]
        reading = ProvinceReading(upload.school.province, latest_year, upload.options.get("year"))
        for name, content in files:
            with locating(name):
                reading.read(content, mapping_for(upload))
        return reading

    def form(self, upload: Upload, data: QueryDict | None) -> forms.BaseForm:
        return YearForm(data, initial=upload.options)

    def plan(self, upload: Upload, reading: ProvinceReading) -> Plan:
        known, rows = province.means_for(upload.school), []
        for (year, paper), mean in reading.means.items():
            if (old := known.get((year, paper))) != mean:
                name = Message(curriculum.SUBJECT_NAMES[paper])
                rows.append((reading.province, str(year), name, old, mean))
        return Plan(
            store=(lambda: _store(upload, reading)) if rows else None,
            counts={
                gettext_noop("New or changed figures"): len(rows),
                gettext_noop("Unchanged figures"): len(reading.means) - len(rows),
            },
            problems=reading.notices,
            columns=COLUMNS,
            rows=rows,
        )

    def undo(self, upload: Upload, record: Any) -> None:
        ProvinceMean.objects.filter(school=upload.school, pk__in=record).delete()
        mark_outdated(upload.school, [])


def _store(upload: Upload, reading: ProvinceReading) -> list[int]:
    """Unchanged figures too, so that undoing an earlier import takes nothing from this one."""
    stored = ProvinceMean.objects.bulk_create(
        ProvinceMean(
            school=upload.school, province=reading.province, exam_year=year, paper=paper, mean=mean
        )
        for (year, paper), mean in reading.means.items()
    )
    mark_outdated(upload.school, [])
    return [row.pk for row in stored]

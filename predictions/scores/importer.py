"""An admin's upload of a year's national figures."""

from collections.abc import Sequence
from typing import Any

from django import forms
from django.http import QueryDict
from django.utils import timezone
from django.utils.translation import gettext_lazy

from predictions.scores.apps import queue_retraining
from predictions.scores.forest.national import Distribution, built_in
from predictions.scores.forest.national_tables import VOCABULARY, Figure, read_figures
from predictions.scores.models import NationalFigure
from predictions.scores.stored_forecasts import national_for
from students import curriculum, years
from students.core.forms import ExamYearField
from students.core.messages import InputError, Message, Report, gettext_noop, locating
from students.grades.column_mapping import mapping_for
from students.models import Role
from students.tables.grids import File
from students.uploads.importers import Importer, Plan
from students.uploads.models import Upload
from students.uploads.suggestions import suggested_answers

COLUMNS = (
    gettext_noop("Year"),
    gettext_noop("Subject"),
    gettext_noop("Mean until now"),
    gettext_noop("Mean score"),
    gettext_noop("Standard deviation"),
    gettext_noop("Median"),
)


class YearForm(forms.Form):
    year = ExamYearField(
        years.of_exams_held,
        required=False,
        help_text=gettext_lazy("Only if the file does not give it."),
    )


class NationalImporter(Importer):
    title = gettext_noop("National figures")
    roles = (Role.ADMIN,)
    home = "scores:national"
    vocabulary = VOCABULARY

    def read(self, upload: Upload, files: Sequence[File], report: Report) -> list[Figure | Message]:
        # So that no figure takes its shape from an import that may be undone.
        national, found = built_in(), []
        latest_year = years.of_exams_held(timezone.localdate())[-1]
        mapping = mapping_for(upload)
        for name, content in files:
            with locating(name):
                found += list(
                    read_figures(
                        content, national, latest_year, mapping, upload.options.get("year")
                    )
                )
        return found

    def form(self, upload: Upload, data: QueryDict | None) -> forms.BaseForm:
        return YearForm(data, initial=upload.options | suggested_answers(upload))

    def plan(self, upload: Upload, reading: list[Figure | Message]) -> Plan:
        figures = _distinct([f for f in reading if isinstance(f, Figure)])
        known = national_for(upload.school).figures
        changes = {key: new for key, new in figures.items() if known.get(key) != new}
        means = {key: figure.mean for key, figure in known.items()}
        return Plan(
            store=(lambda: _store(upload, figures)) if changes else None,
            counts={
                gettext_noop("New or changed figures"): len(changes),
                gettext_noop("Unchanged figures"): len(figures) - len(changes),
            },
            problems=[problem for problem in reading if isinstance(problem, Message)],
            columns=COLUMNS,
            rows=[
                [str(year), _name(code), means.get((year, code)), new.mean, new.sd, new.score(0)]
                for (year, code), new in changes.items()
            ],
        )

    def undo(self, upload: Upload, record: Any) -> None:
        _rebuild(upload, [])


def _distinct(figures: list[Figure]) -> dict[tuple[int, str], Distribution]:
    distinct: dict[tuple[int, str], Distribution] = {}
    for year, code, distribution in figures:
        if distinct.setdefault((year, code), distribution) != distribution:
            template = gettext_noop("%(name)s appears twice for %(year)s, with different figures.")
            raise InputError(template, name=_name(code), year=year)
    return distinct


def _name(code: str) -> Message:
    return Message(curriculum.SUBJECT_NAMES.get(code, code))


def _store(upload: Upload, figures: dict[tuple[int, str], Distribution]) -> list[Any]:
    """Unchanged figures too, so that undoing an earlier import takes nothing from this one."""
    record = [
        [{"year": year, "code": code}, {"mean": new.mean, "sd": new.sd, "points": list(new.points)}]
        for (year, code), new in figures.items()
    ]
    _rebuild(upload, record)
    return record


def _rebuild(upload: Upload, record: list[Any]) -> None:
    """A school's figures are what its other imports say, then what this one does.

    The latest wins.
    """
    school, figures = upload.school, {}
    committed = school.uploads.filter(kind=upload.kind, state=Upload.State.COMMITTED)
    others = committed.exclude(pk=upload.pk)
    records: list[Any] = [
        *others.order_by("committed_at").values_list("undo_record", flat=True),
        record,
    ]
    for stated in records:
        for key, *_, values in stated:  # older records also hold the value that was replaced
            figures[key["year"], key["code"]] = NationalFigure(school=school, **key, **values)
    school.national_figures.all().delete()
    NationalFigure.objects.bulk_create(figures.values())
    queue_retraining(school=school)

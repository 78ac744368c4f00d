"""An admin's upload of a year's national figures."""

from collections.abc import Sequence
from typing import Any

from django.utils import timezone

from predictions.scores.apps import queue_retraining
from predictions.scores.forest.national import Distribution
from predictions.scores.forest.national_tables import Figure, read_figures
from predictions.scores.models import NationalFigure
from predictions.scores.outlooks import national_for
from students import curriculum
from students.messages import InputError, Message, Report, gettext_noop, locating
from students.models import Role, School
from students.tables.grids import File
from students.uploads.importers import Importer, Plan
from students.uploads.models import Upload

COLUMNS = (
    gettext_noop("Year"),
    gettext_noop("Subject"),
    gettext_noop("Mean until now"),
    gettext_noop("Mean score"),
    gettext_noop("Standard deviation"),
    gettext_noop("Median"),
)


class NationalImporter(Importer):
    title = gettext_noop("National figures")
    roles = (Role.ADMIN,)
    home = "scores:national"

    def read(self, upload: Upload, files: Sequence[File], report: Report) -> list[Figure | Message]:
        national, found = national_for(upload.school), []
        for name, content in files:
            with locating(name):
                found += list(read_figures(content, national, timezone.localdate().year))
        return found

    def plan(self, upload: Upload, reading: list[Figure | Message]) -> Plan:
        figures, known = _distinct([f for f in reading if isinstance(f, Figure)]), national_for(upload.school).figures
        changes = {key: new for key, new in figures.items() if known.get(key) != new}
        means = {key: figure.mean for key, figure in known.items()}
        return Plan(
            store=(lambda: _store(upload.school, changes)) if changes else None,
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
        for key, old, new in record:
            if _stored(upload.school, key) == new:  # a later import of the same figure stays
                _write(upload.school, key, old)
        queue_retraining(school=upload.school)


def _distinct(figures: list[Figure]) -> dict[tuple[int, str], Distribution]:
    distinct: dict[tuple[int, str], Distribution] = {}
    for year, code, distribution in figures:
        if distinct.setdefault((year, code), distribution) != distribution:
            template = gettext_noop("%(name)s appears twice for %(year)s, with different figures.")
            raise InputError(template, name=_name(code), year=year)
    return distinct


def _name(code: str) -> Message:
    return Message(curriculum.SUBJECT_NAMES.get(code, code))


def _store(school: School, changes: dict[tuple[int, str], Distribution]) -> list[Any]:
    record = []
    for (year, code), new in changes.items():
        key, values = {"year": year, "code": code}, {"mean": new.mean, "sd": new.sd, "points": list(new.points)}
        record.append([key, _stored(school, key), values])
        _write(school, key, values)
    queue_retraining(school=school)
    return record


def _stored(school: School, key: dict[str, Any]) -> Any:
    return school.national_figures.filter(**key).values("mean", "sd", "points").first()


def _write(school: School, key: dict[str, Any], values: dict[str, Any] | None) -> None:
    if values:
        NationalFigure.objects.update_or_create(school=school, **key, defaults=values)
    else:
        school.national_figures.filter(**key).delete()

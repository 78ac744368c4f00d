"""Admitted lists on the shared flow of upload, preview, commit and undo."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Any

from django.http import QueryDict

from predictions.enrolment import stored
from predictions.enrolment.forms import PartsForm
from predictions.enrolment.lists import headings
from predictions.enrolment.lists.admitted import Admitted
from predictions.enrolment.lists.choices import Choices
from predictions.enrolment.lists.reading import guess_parts, read_lists
from predictions.enrolment.lists.sheets import headings_of, read_sheets
from students.messages import InputError, Message, Report, gettext_noop
from students.models import School
from students.tables.grids import File
from students.uploads.importers import Cell, Importer, Plan
from students.uploads.models import Upload

COLUMNS = (
    gettext_noop("List"),
    gettext_noop("Year"),
    gettext_noop("Admitted"),
    gettext_noop("Enrolled"),
    gettext_noop("Replaces"),
)
TO_FORECAST = Message(gettext_noop("To forecast"))


@dataclass
class Reading:
    headings: list[str]
    parts: dict[str, str]
    choices: Choices
    remarks: list[Message]
    lists: list[Admitted] = field(default_factory=list)
    left_out: dict[str, str] = field(default_factory=dict)


class AdmittedImporter(Importer):
    title = gettext_noop("Admitted lists")
    roles = stored.ROLES
    home = "enrolment:lists"
    template = "enrolment/preview.html"

    def read(self, upload: Upload, files: Sequence[File], report: Report) -> Reading:
        read = [read_sheets(*file) for file in files]
        sheets = [sheet for own, _ in read for sheet in own]
        before, known = stored.choices_of(upload.school), stored.headings_of(upload.school)
        parts = guess_parts(sheets, before, known) | upload.options
        reading = Reading(
            headings.distinct(filter(None, [*headings_of(sheets), parts["score"], parts["group"]])),
            parts,
            replace(before, score=parts["score"], group=parts["group"]),
            [remark for _, remarks in read for remark in remarks],
        )
        try:
            lists, remarks = read_lists(sheets, parts)
            reading.lists = _without_repeats(lists, reading.remarks)
            reading.remarks += remarks
            _rehearse(upload.school, reading)
        except InputError as error:  # shown beside the questions, since another choice of columns may mend it
            reading.remarks.insert(0, error.message)
        return reading

    def plan(self, upload: Upload, reading: Reading) -> Plan:
        school, lists = upload.school, reading.lists
        replaced = _replaced(school, lists)

        def store() -> dict[str, Any]:
            before = stored.choices_of(school)
            added = [stored.add(school, each, old).pk for each, old in zip(lists, replaced, strict=True)]
            stored.choose(school, reading.choices, upload.user)
            return {"lists": added, "before": asdict(before), "after": asdict(reading.choices)}

        counts = {
            gettext_noop("Past candidates"): sum(len(each) for each in lists if each.enrolled),
            gettext_noop("Candidates to forecast"): sum(len(each) for each in lists if not each.enrolled),
        }
        rows = [_row(each, old) for each, old in zip(lists, replaced, strict=True)]
        left_out = [{"column": column, "reason": reason} for column, reason in reading.left_out.items()]
        detail = {"headings": reading.headings, "parts": reading.parts, "left_out": left_out}
        return Plan(store if lists else None, counts, reading.remarks, COLUMNS, rows, detail)

    def form(self, upload: Upload, data: QueryDict | None) -> PartsForm | None:
        detail = upload.preview and upload.preview["detail"]
        return PartsForm(data, detail["headings"], detail["parts"]) if detail else None

    def undo(self, upload: Upload, record: dict[str, Any]) -> None:
        stored.withdraw(upload.school, record["lists"])
        now = stored.choices_of(upload.school)
        unchanged = (now.score, now.group) == (record["after"]["score"], record["after"]["group"])
        restored = replace(now, score=record["before"]["score"], group=record["before"]["group"])
        stored.choose(upload.school, restored if unchanged else now, upload.user)


def _without_repeats(lists: Sequence[Admitted], remarks: list[Message]) -> list[Admitted]:
    kept: list[Admitted] = []
    for each in sorted(lists, key=lambda each: (each.enrolled is None, -len(each))):
        if twin := next((other for other in kept if other.repeats(each.year, each.fingerprints)), None):
            template = gettext_noop("%(sheet)s was passed over: it repeats %(other)s.")
            remarks.append(Message(template, {"sheet": each.name, "other": twin.name}))
        else:
            kept.append(each)
    return sorted(kept, key=lambda each: (each.enrolled is None, each.year or 0))


def _replaced(school: School, lists: Sequence[Admitted]) -> list[dict[int, str]]:
    """For each list, the stored ones that hold the same people: a correction, or the list now with its outcomes."""
    old = list(stored.lists_of(school).values_list("pk", "name", "year", "fingerprints"))
    return [{pk: name for pk, name, year, people in old if each.repeats(year, people)} for each in lists]


def _rehearse(school: School, reading: Reading) -> None:
    """Find what the forecast will leave out or stumble on, while the choices can still be changed."""
    from predictions.enrolment.training import prepare  # pandas is slow to import

    reading.left_out = {column: reason for each in reading.lists for column, reason in each.withheld.items()}
    going = [pk for old in _replaced(school, reading.lists) for pk in old]
    lists = [*stored.load(stored.lists_of(school).exclude(pk__in=going)), *reading.lists]
    if len({each.enrolled is None for each in lists}) == 2:
        prepared = prepare(lists, reading.choices)
        reading.left_out = prepared.left_out
        reading.remarks += prepared.notes


def _row(admitted: Admitted, replaced: dict[int, str]) -> list[Cell]:
    enrolled = admitted.enrolled.count(True) if admitted.enrolled else TO_FORECAST
    return [admitted.name, admitted.year, len(admitted), enrolled, ", ".join(replaced.values())]

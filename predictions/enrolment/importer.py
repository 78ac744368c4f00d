"""Admitted lists on the shared flow of upload, preview, commit and undo."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace
from itertools import chain
from typing import Any, NamedTuple

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext

from predictions.enrolment import storage
from predictions.enrolment.forms import PartsForm
from predictions.enrolment.lists import headings
from predictions.enrolment.lists.admitted import Admitted
from predictions.enrolment.lists.choices import Choices
from predictions.enrolment.lists.confirmations import looks_unfinished
from predictions.enrolment.lists.reading import guess_parts, read_lists
from predictions.enrolment.lists.repeats import replaced_rows
from predictions.enrolment.lists.sheets import VOCABULARY, ListSheet, headings_of, read_sheets
from students.core.forms import ExamYearField
from students.core.messages import InputError, Message, Report, gettext_noop
from students.grades.column_mapping import mapping_for
from students.models import School, choices
from students.tables.grids import File
from students.tables.years import YEAR_IN_DOUBT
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
FINAL, UNFINISHED = "final", "unfinished"
OUTCOMES = {
    FINAL: gettext_noop("Final: learn from this list"),
    UNFINISHED: gettext_noop("Still coming in: forecast this list"),
}
EARLY = gettext_noop(
    "%(sheet)s: %(count)s of %(total)s have confirmed so far, "
    "so it is taken as a list to forecast. "
    "If these outcomes are final, say so above."
)
ALL_REPEATED = gettext_noop("%(sheet)s was passed over: it repeats %(other)s.")
SOME_REPEATED = gettext_noop(
    "%(sheet)s: passed over %(count)s candidates that %(other)s lists too."
)


@dataclass
class UploadedLists:
    headings: list[str]  # for the questions to offer
    parts: dict[str, str]  # the headings of the outcome, year, score and group
    choices: Choices
    remarks: list[Message]
    lists: list[Admitted] = field(default_factory=list)
    left_out: dict[str, str] = field(default_factory=dict)
    newest_outcomes: str = ""  # FINAL or UNFINISHED, if the newest list has any
    likely_year: int | None = None  # of lists whose year is only mentioned


class ListComparison(NamedTuple):
    """A new list beside the stored ones."""

    new: Admitted
    # By a stored list's id, the positions that it replaces, even if another list has already.
    positions: dict[int, list[int]]
    replaced: list[Admitted]  # the candidates who stop counting


class AdmittedImporter(Importer):
    title = gettext_noop("Admitted lists")
    roles = storage.ROLES
    home = "enrolment:lists"
    template = "enrolment/preview.html"
    vocabulary = VOCABULARY

    def read(self, upload: Upload, files: Sequence[File], report: Report) -> UploadedLists:
        reading = _read_files(upload, files)
        try:
            _rehearse(upload.school, reading)
        except InputError as error:
            reading.remarks.insert(0, error.message)
        return reading

    def plan(self, upload: Upload, reading: UploadedLists) -> Plan:
        school, lists = upload.school, reading.lists
        comparisons, _ = _compare(school, reading)
        before = storage.choices_of(school)

        def store() -> dict[str, Any]:
            added = [storage.add(school, each.new, each.positions).pk for each in comparisons]
            storage.choose(school, reading.choices, upload.user)
            return {"lists": added, "before": asdict(before), "after": asdict(reading.choices)}

        replaced = []
        for comparison in comparisons:
            replaced += comparison.replaced
        past_count = sum(len(each) for each in lists if each.enrolled)
        counts = {
            gettext_noop("Past candidates"): past_count,
            gettext_noop("Candidates to forecast"): sum(map(len, lists)) - past_count,
            gettext_noop("Stored candidates replaced"): sum(map(len, replaced)),
        }
        is_stored = reading.choices == before and _say_the_same(lists, replaced)
        detail = {
            "headings": reading.headings,
            "parts": reading.parts,
            "left_out": [
                {"column": column, "reason": reason} for column, reason in reading.left_out.items()
            ],
            "newest_outcomes": reading.newest_outcomes,
            "likely_year": reading.likely_year,
            "is_stored": bool(lists) and is_stored,
        }
        rows = [_preview_row(comparison) for comparison in comparisons]
        has_changes = bool(lists) and not is_stored
        return Plan(store if has_changes else None, counts, reading.remarks, COLUMNS, rows, detail)

    def form(self, upload: Upload, data: QueryDict | None) -> PartsForm | None:
        if not (detail := upload.preview and upload.preview["detail"]):
            return None
        form = PartsForm(data, detail["headings"], detail["parts"])
        if likely := detail.get("likely_year"):
            initial = upload.options.get("list_year", likely)
            form.fields["list_year"] = ExamYearField(
                label=gettext("Year"), initial=initial, required=False
            )
        if outcomes := detail.get("newest_outcomes"):
            label, options = gettext("Outcomes in the newest list"), choices(OUTCOMES)
            form.fields["newest_outcomes"] = forms.ChoiceField(
                label=label, choices=options, initial=outcomes, required=False
            )
        return form

    def undo(self, upload: Upload, record: dict[str, Any]) -> None:
        storage.withdraw(upload.school, record["lists"])
        storage.choose(upload.school, _choices_without(upload, record), upload.user)


def _read_files(upload: Upload, files: Sequence[File]) -> UploadedLists:
    mapping = mapping_for(upload)
    sheets: list[ListSheet] = []
    remarks: list[Message] = []
    for file in files:
        file_sheets, file_remarks = read_sheets(file.name, file.content, mapping)
        sheets += file_sheets
        remarks += file_remarks

    answered_year = upload.options.get("list_year")
    mentioned_years = []
    for sheet in sheets:
        if sheet.mentioned_year:
            mentioned_years.append(sheet.mentioned_year)
            sheet.titled_year = answered_year

    before = storage.choices_of(upload.school)
    guessed = guess_parts(sheets, before, storage.headings_of(upload.school))
    parts = {part: upload.options.get(part, heading) for part, heading in guessed.items()}
    offered = filter(None, [*headings_of(sheets), parts["score"], parts["group"]])
    chosen = replace(before, score=parts["score"], group=parts["group"])
    reading = UploadedLists(headings.distinct(offered), parts, chosen, remarks)
    if mentioned_years and not parts["year"]:
        reading.likely_year = mentioned_years[0]
        if not answered_year:
            reading.remarks.insert(0, Message(YEAR_IN_DOUBT, {"likely_year": reading.likely_year}))
    try:
        lists, list_remarks = read_lists(sheets, parts)
    except InputError as error:
        # Shown beside the questions, since another choice of columns may mend it.
        reading.remarks.insert(0, error.message)
        return reading
    lists = _with_early_confirmations_aside(upload, lists, reading)
    reading.lists = _without_repeats(lists, reading)
    reading.remarks += list_remarks
    return reading


def _choices_without(upload: Upload, record: dict[str, Any]) -> Choices:
    """The choice of columns once this upload is undone.

    The score and group go back to what they were, unless a person or a later upload has chosen
    them since.
    """
    now = storage.choices_of(upload.school)
    before, after = _score_and_group(record["before"]), _score_and_group(record["after"])
    committed = upload.school.uploads.filter(kind=upload.kind, state=Upload.State.COMMITTED)
    later = committed.filter(committed_at__gt=upload.committed_at)
    if following := later.order_by("committed_at").first():
        # If that one is undone too, it must not bring this upload's choice back.
        its_record: Any = following.undo_record
        if _score_and_group(its_record["before"]) == after:
            its_record["before"] |= before
            following.save(update_fields=["undo_record"])
        return now
    if _score_and_group(asdict(now)) == after:
        return replace(now, **before)
    return now


def _score_and_group(chosen: dict[str, Any]) -> dict[str, Any]:
    return {"score": chosen["score"], "group": chosen["group"]}


def _with_early_confirmations_aside(
    upload: Upload, lists: list[Admitted], reading: UploadedLists
) -> list[Admitted]:
    """Drop the outcomes of the newest year's lists while they are still coming in.

    That is guessed from the outcomes, unless a person has said.
    """
    counts = list(storage.lists_of(upload.school).values_list("year", "enrolled", "size"))
    counts += [(each.year, each.enrolled_count, len(each)) for each in lists]
    newest_year = max((year or 0 for year, _, _ in counts), default=0)
    earlier_rates = []
    for year, enrolled, size in counts:
        if enrolled and year and year < newest_year:
            earlier_rates.append(enrolled / size)

    newest = [each for each in lists if each.enrolled and each.year in (newest_year, None)]
    unfinished = [each for each in newest if looks_unfinished(each, earlier_rates)]
    answer = upload.options.get("newest_outcomes")
    if answer == FINAL:
        unfinished = []
    elif answer == UNFINISHED and not unfinished:
        unfinished = newest

    if newest:
        reading.newest_outcomes = UNFINISHED if unfinished else FINAL
    for each in unfinished:
        values = {"sheet": each.name, "count": each.enrolled_count, "total": len(each)}
        reading.remarks.append(Message(EARLY, values))
    return [replace(each, enrolled=None) if each in unfinished else each for each in lists]


def _without_repeats(lists: Sequence[Admitted], reading: UploadedLists) -> list[Admitted]:
    """Within one upload, a list with outcomes or with more candidates has the last word."""
    kept: list[Admitted] = []
    for each in sorted(lists, key=lambda each: (each.enrolled is None, -len(each))):
        rest = each
        for other in kept:
            if repeated := set(replaced_rows(rest, other, reading.choices)):
                rest = rest.without(repeated)
                values = {"sheet": each.name, "other": other.name, "count": len(repeated)}
                reading.remarks.append(Message(SOME_REPEATED if rest else ALL_REPEATED, values))
        if rest:
            kept.append(rest)
    return sorted(kept, key=lambda each: (each.enrolled is None, each.year or 0))


def _compare(school: School, reading: UploadedLists) -> tuple[list[ListComparison], list[Admitted]]:
    """A comparison for each new list, and what is then left of the stored ones."""
    comparisons = [ListComparison(new, {}, []) for new in reading.lists]
    left = []
    for pk, old, counted in storage.with_replaced_candidates(school.admitted_lists.all()):
        for comparison in comparisons:
            positions = set(replaced_rows(old, comparison.new, reading.choices))
            if positions:
                comparison.positions[pk] = sorted(positions)
            if replaced := [row for row in counted if row in positions]:
                comparison.replaced.append(old.only(replaced))
                counted = [row for row in counted if row not in positions]
        if counted:
            left.append(old.only(counted))
    return comparisons, left


def _say_the_same(new: Sequence[Admitted], old: Sequence[Admitted]) -> bool:
    """Whether they hold the same candidates with the same details, in whatever order."""
    if sum(map(len, new)) != sum(map(len, old)):
        return False
    return _fingerprints(new) == _fingerprints(old)


def _fingerprints(lists: Sequence[Admitted]) -> list[int]:
    return sorted(chain.from_iterable(each.fingerprints() for each in lists))


def _rehearse(school: School, reading: UploadedLists) -> None:
    """Find what the forecast will leave out or stumble on, while the choices can be changed."""
    from predictions.enrolment.tasks import prepare  # pandas is slow to import

    if not reading.lists:
        return
    for each in reading.lists:
        reading.left_out |= each.withheld
    still_stored = _compare(school, reading)[1]
    lists = [*still_stored, *reading.lists]
    has_past = any(each.enrolled is not None for each in lists)
    has_new = any(each.enrolled is None for each in lists)
    if has_past and has_new:
        prepared = prepare(lists, reading.choices)
        reading.left_out = prepared.left_out
        reading.remarks += prepared.notes


def _preview_row(comparison: ListComparison) -> list[Cell]:
    new = comparison.new
    enrolled = new.enrolled_count if new.enrolled else TO_FORECAST
    replaces = ", ".join(f"{old.name} ({len(old)})" for old in comparison.replaced)
    return [new.name, new.year, len(new), enrolled, replaces]

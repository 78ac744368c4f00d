"""The two files of the command, whose columns are named and not guessed."""

from dataclasses import replace
from typing import NamedTuple

from predictions.enrolment.forecasting.preparing import Prepared
from predictions.enrolment.lists import headings
from predictions.enrolment.lists.admitted import Admitted, lists_in
from predictions.enrolment.lists.choices import Choices, check_different, guess_score
from predictions.enrolment.lists.sheets import ListSheet, headings_of, read_sheets
from students.core.messages import InputError, Message, gettext_noop
from students.tables.grids import File


class _FoundLists(NamedTuple):
    past: list[Admitted]
    new: list[Admitted]
    score: str  # the heading, as given or guessed
    remarks: list[Message]


def prepare_files(
    past: File, new: File, outcome: str, year: str = "", by: str = "", score: str = ""
) -> Prepared:
    found = _read(past, new, outcome, year, by, score)
    lists = Prepared(found.past, found.new, Choices(found.score, by))
    lists.notes[:0] = found.remarks
    return lists


def _read(past: File, new: File, outcome: str, year: str, by: str, score: str) -> _FoundLists:
    """Apart from preparing, so that the sheets' memory is free by then."""
    past_sheets, past_remarks = read_sheets(*past)
    new_sheets, new_remarks = read_sheets(*new)
    check_different(outcome, year, by, score)
    _require(past_sheets, outcome, year, by)
    _require(new_sheets, by, score)
    score = score or guess_score(new_sheets, besides=by)
    history = []
    for sheet in past_sheets:
        history += _lists(sheet, outcome, year, keep=[by, score])
    # A year in the file's name alone says nothing.
    if not year and len({each.year for each in history}) == 1:
        history = [replace(each, year=None) for each in history]
    # Any outcomes in the new list go unread, as when a past year is forecast to check the method.
    waiting = []
    for sheet in new_sheets:
        waiting += _lists(_without(sheet, outcome), "", year, keep=[by, score])
    return _FoundLists(history, waiting, score, [*past_remarks, *new_remarks])


def _require(sheets: list[ListSheet], *wanted: str) -> None:
    found = headings_of(sheets)
    for column in wanted:
        if column and not headings.find(column, found):
            template = gettext_noop(
                "%(file)s has no column “%(column)s”. Its columns are: %(columns)s."
            )
            raise InputError(
                template, file=sheets[0].file_name, column=column, columns=", ".join(found)
            )


def _lists(sheet: ListSheet, outcome: str, year: str, keep: list[str]) -> list[Admitted]:
    return lists_in(
        sheet, headings.find(outcome, sheet.columns), headings.find(year, sheet.columns), keep
    )


def _without(sheet: ListSheet, column: str) -> ListSheet:
    own = headings.find(column, sheet.columns)
    return replace(
        sheet,
        columns={heading: values for heading, values in sheet.columns.items() if heading != own},
    )

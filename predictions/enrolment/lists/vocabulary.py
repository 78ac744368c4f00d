"""Admitted lists as the reader knows them: their columns may have any name."""

from collections.abc import Iterable, Mapping
from statistics import median

from predictions.catalogue.reader.title_words import ADMISSIONS, admission_year
from predictions.enrolment.lists import headings
from students.core.messages import InputError, gettext_noop
from students.grades.sheets.vocabulary import Grades
from students.tables import cells
from students.tables.evidence import Evidence, in_lines
from students.tables.headers import filled_count
from students.tables.lines import Line
from students.tables.table import IGNORED, Column, Rows, Table
from students.tables.vocabulary import COMMON_NAMES, Path, Vocabulary

MAX_COLUMNS = 100
FACT = "fact"
# Further ways in which a list's title begins, without accents: "Tân sinh viên 2025".
_TITLE_WORDS = ADMISSIONS.with_openings(
    "tan (?:sinh|hoc) vien", "(?:sinh|hoc) vien (?:moi|khoa|nam (?:thu )?nhat)", "new students"
)
PARTS = ("outcome", "year", "score", "group")
# Under these headings the rest of the code knows a column that says who the candidate is.
STANDARD_HEADINGS = {
    "full_name": "Họ và tên",
    "given_name": "Tên",
    "candidate_number": "Số báo danh",
}


class AdmittedLists(Vocabulary):
    names = {
        IGNORED: COMMON_NAMES[IGNORED],
        FACT: gettext_noop("Whatever its heading and values show"),
        "full_name": gettext_noop("Full name"),
        "given_name": gettext_noop("Given name"),
        "candidate_number": gettext_noop("Candidate number"),
        "outcome": gettext_noop("Who enrolled"),
        "year": gettext_noop("Year column"),
        "score": gettext_noop("Score column"),
        "group": gettext_noop("Group column"),
    }
    several = (FACT,)

    def meaning(self, label: str) -> str:
        return ""

    def understand(self, table: Table, paths: Mapping[int, Path]) -> Table:
        """Of two columns under one heading the second is ignored, unless it has given names."""
        firsts = {
            column.header: column.index for column in reversed(table.columns) if column.header
        }
        if len(firsts) > MAX_COLUMNS:
            raise InputError(
                gettext_noop("A list may have at most %(limit)s columns."), limit=MAX_COLUMNS
            )
        given_names = Grades().understand(table, paths).indexes("given_name")
        return table.with_meanings(
            dict.fromkeys(given_names, "given_name") | dict.fromkeys(firsts.values(), FACT)
        )

    def records(self, table: Table, rows: Rows) -> Iterable[int]:
        """Not a nearly empty row, nor a title.

        In a table of one or two columns, a lone cell is a candidate's.
        """
        usual = median(map(filled_count, rows.values())) if rows else 0
        is_wide = sum(column.meaning != IGNORED for column in table.columns) > 2
        for number in super().records(table, rows):
            if (count := filled_count(rows[number])) > 2 and any(map(cells.content, rows[number])):
                yield number
            elif (line := Line(number, rows[number])).texts:
                is_sparse = 2 * count < usual and not line.texts[0].isdigit()
                if not (is_sparse or (is_wide and year_under([line]).value)):
                    yield number

    def takes_dittos(self, column: Column) -> bool:
        """Elsewhere "nt" may be "nông thôn"."""
        carried = [*headings.GROUP, headings.YEAR, headings.OUTCOME]
        return column.meaning in ("outcome", "year", "group") or bool(
            headings.guess(carried, [column.header])
        )


def year_under(lines: Iterable[Line]) -> Evidence[int]:
    return in_lines(admission_year, [line.text for line in lines], _TITLE_WORDS)

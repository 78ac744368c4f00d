"""A sheet cut into blocks: a title, columns and the rows that are students, without footers and signatures."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import islice

from students.messages import InputError, Message, gettext_noop
from students.sheets.columns import understand
from students.sheets.headings import Heading, find_headings, panels
from students.sheets.reading import Column, Facts, Problem
from students.sheets.roll import Roll, is_footer, opens_a_table
from students.sheets.titles import following, head_count, line_facts, lone_year, title_facts
from students.tables import cells
from students.tables.carrying import without_dittos
from students.tables.grids import Cell, Grid
from students.tables.headers import header_key, is_empty, stacked

MAX_TABLES = 5000  # in one sheet
MAX_HEADERS = 1000
_SAMPLE_ROWS = 60
_TITLE_LINES = 30


@dataclass
class Block:
    columns: list[Column]
    header_row: int
    title: list[str]
    facts: Facts  # of the title
    rows: list[int] = field(default_factory=list)  # indexes into the grid
    counts: list[tuple[int, int, int]] = field(default_factory=list)  # row number, column and stated head count
    problems: list[Problem] = field(default_factory=list)


@dataclass(frozen=True)
class _Line:
    """A row that is no student."""

    number: int
    column: int
    text: str

    @property
    def is_footer(self) -> bool:
        return is_footer(self.text) and not opens_a_table(self.text)


def find_blocks(grid: Grid, names_subject: bool, corrections: Mapping[str, str]) -> list[Block]:
    headings = find_headings(grid)
    _check_table_count(len(headings))
    if not headings:
        return []
    spans = panels(stacked(grid.rows[headings[0].top : headings[0].end]) or [()] * len(grid.rows[0]))
    return [block for span in spans for block in _Cutter(grid, span, names_subject, corrections).cut(headings)]


def _check_table_count(count: int) -> None:
    if count > MAX_TABLES:
        raise InputError(gettext_noop("A sheet has more than %(limit)s tables. Split the file."), limit=MAX_TABLES)


class _Cutter:
    """Walks down one panel of a sheet, and starts a block wherever the columns or the title change."""

    def __init__(self, grid: Grid, span: range, names_subject: bool, corrections: Mapping[str, str]) -> None:
        self.grid, self.span, self.names_subject, self.corrections = grid, span, names_subject, corrections
        self.blocks: list[Block] = []
        self.lines: list[_Line] = []  # since the last student

    def cut(self, headings: list[Heading]) -> list[Block]:
        for index in range(headings[0].top):
            self._note_line(index)
        previous = None
        for heading, end in zip(headings, [*(h.top for h in headings[1:]), len(self.grid.rows)], strict=True):
            header = self.grid.rows[heading.top : heading.end]
            columns = self.blocks[-1].columns if header == previous else self._columns(heading, end)
            self._begin(columns, max(heading.end, 1), after_header=True)
            self._walk(range(heading.end, end), Roll(columns))
            previous = header
        _note_counts(self.blocks[-1], self.lines)
        return [block for block in self.blocks if block.rows] or self.blocks[:1]

    def _columns(self, heading: Heading, end: int) -> list[Column]:
        paths = stacked(self.grid.rows[heading.top : heading.end]) or [()] * len(self.grid.rows[0])
        paths = [path if index in self.span else () for index, path in enumerate(paths)][: self.span.stop]
        if len(paths) - paths.count(()) > MAX_HEADERS:
            raise InputError(gettext_noop("A table has more than %(limit)s columns."), limit=MAX_HEADERS)
        body = (row for row in self.grid.rows[heading.end : end] if not is_empty(row))
        blanks: list[Cell] = [""] * self.span.start
        sample = [blanks + row[self.span.start :] for row in _records(list(islice(body, _SAMPLE_ROWS)))]
        one_subject = self.names_subject or bool(title_facts(line.text for line in self._title_lines()).subject)
        return understand(paths, without_dittos(sample, range(len(paths))), one_subject, self.corrections)

    def _walk(self, indexes: range, roll: Roll) -> None:
        rows, in_footer, resumptions = self.grid.rows, False, []
        for index in indexes:
            block = self.blocks[-1]
            follows = not self.lines and (not block.rows or block.rows[-1] == index - 1)
            if roll.is_student(rows[index], follows, in_footer) or (
                block.rows and not self.lines and roll.continues(rows[index], rows[block.rows[-1]])
            ):
                if self.lines:
                    self._begin(block.columns, block.header_row, after_header=False)
                    resumptions.append((self.blocks[-1], len(self.blocks[-1].rows)))
                self.blocks[-1].rows.append(index)
                in_footer = False
            elif self._note_line(index):
                in_footer = in_footer or self.lines[-1].is_footer
                if not in_footer and roll.is_puzzling(rows[index]):
                    message = Message(gettext_noop("This row has marks but no student's name, and was left out."))
                    block.problems.append(Problem(self.grid.name, index + 1, roll.name_column, message))
        if resumptions and not roll.periods:
            self._drop_excerpt(*resumptions[-1], roll)

    def _drop_excerpt(self, block: Block, start: int, roll: Roll) -> None:
        """A list of prize winners under the table names its students again, with other numbers under its columns."""
        names = [roll.identity(self.grid.rows[index]) for index in block.rows]
        if start and set(names[start:]) <= set(names[:start]):
            message = Message(gettext_noop("From here the sheet only repeats students from above, and was left out."))
            block.problems.append(Problem(self.grid.name, block.rows[start] + 1, roll.name_column, message))
            del block.rows[start:]

    def _note_line(self, index: int) -> bool:
        row = self.grid.rows[index]
        filled = [(column, text) for column, cell in enumerate(row) if cell != "" and (text := cells.text(cell))]
        if filled:
            self.lines.append(_Line(index + 1, filled[0][0], _joined([text for _, text in filled[:40]])[:500]))
        return bool(filled)

    def _title_lines(self) -> list[_Line]:
        lines = self.lines[-_TITLE_LINES:]
        return [line for line in lines if not line.is_footer] if self.blocks else lines

    def _begin(self, columns: list[Column], header_row: int, after_header: bool) -> None:
        """The lines since the last student end the block above and, from the first that says anything, open this."""
        title = [
            line for line in self._title_lines() if after_header or opens_a_table(line.text) or _is_bare(line.text)
        ]
        block = Block(columns, header_row, [line.text for line in title], title_facts(line.text for line in title))
        if self.blocks:
            opening = next((line.number for line in title if line_facts(line.text) != Facts()), len(self.grid.rows) + 1)
            _note_counts(self.blocks[-1], [line for line in self.lines if line.number < opening])
            self.lines = [line for line in self.lines if line.number >= opening]
            _inherit(block, self.blocks[-1])
        if not self.blocks or (block.columns, block.facts) != (self.blocks[-1].columns, self.blocks[-1].facts):
            self.blocks.append(block)
            _check_table_count(len(self.blocks))
        _note_counts(self.blocks[-1], self.lines)
        self.lines = []


def _note_counts(block: Block, lines: list[_Line]) -> None:
    for line in lines[: 2 * _TITLE_LINES]:
        if (count := head_count(line.text)) is not None:
            block.counts.append((line.number, line.column, count))


def _inherit(block: Block, above: Block) -> None:
    block.facts = following(block.facts, above.facts)
    if lone_year(block.title) is None:
        block.title = [*above.title[:_TITLE_LINES], *block.title]


def _is_bare(text: str) -> bool:
    """A row that says only "12A2" or "Học kỳ 2"."""
    return len(text) <= 20 and "|" not in text


def _joined(texts: list[str]) -> str:
    """Cells are kept apart, except that "Lớp:" belongs with the next one. SMAS hides JSON above its headers."""
    labels = ("lop", "khoi", "hocky", "hocki", "mon", "monhoc")
    ends = {text: " " if text.endswith(":") or header_key(text) in labels else " | " for text in texts}
    return "".join(text + ends[text] for text in texts if not text.startswith("{")).strip(" |")


def _records(rows: list[list[Cell]]) -> Iterator[list[Cell]]:
    """The rows above the footer, roughly: enough to judge what a column holds."""
    for count, row in enumerate(rows):
        first = next((cell for cell in row if cell != ""), "")
        if not (isinstance(first, str) and is_footer(first)):
            yield row
        elif count and not opens_a_table(first):
            return

"""An .xlsx, .xls, .ods or .csv file, told apart by its content, as one grid of cells a sheet."""

import csv
import pickle
import re
import subprocess
import sys
from collections import Counter
from collections.abc import Callable, Generator, Iterable, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, field
from datetime import date, time, timedelta
from functools import lru_cache
from io import BytesIO, StringIO, TextIOWrapper
from itertools import chain, islice, pairwise
from pathlib import Path
from typing import IO, Any, NamedTuple, cast

from students.core.messages import InputError, Message, gettext_noop
from students.tables import limits
from students.tables.repair import NO_VALUES, UNSAVED, with_unsaved_marked, without_distant_cells

Cell = str | float | date | time | timedelta

_ZIP, _COMPOUND_FILE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_BINARY = re.compile(r"\A%PDF|\A\{\\rtf|[\x01-\x08\x0e-\x19]")
_MARKUP = re.compile(r"\s*(<[?!a-z]|MIME-Version)", re.IGNORECASE)
_DECIMAL_COMMA = re.compile(r"(?<=\d),(?=\d)")
_SPLIT_NUMBER = re.compile(r"\d{1,3},\d\d?")
_LOST_ACCENT = re.compile(r"[^\W\d]\?{1,2}[^\W\d]")
_ADDRESS = re.compile(r"/\S*")  # on the web, where a question mark belongs
_SEPARATORS = "\t;,|"
_MANY_CELLS = 1_000_000  # from here, saving memory is worth a slower read
_EMPTY = gettext_noop("The file is empty.")
_SPLIT_AT_COMMA = gettext_noop(
    "Row %(row)s has more cells than the header, as if a number were split at its comma. "
    "Write 8.5 for 8,5, or give every column a header."
)
_UNOPENABLE = gettext_noop(
    "The file cannot be opened: it is damaged or cut off, or has cells far outside its table. "
    "Download it again, or copy the table into a new workbook."
)


class File(NamedTuple):
    name: str
    content: bytes

    @classmethod
    def at(cls, path: str | Path) -> "File":
        """Enough of a file for `read_grids` to read or refuse it."""
        # A name in an old encoding, as from a zip made on Windows, could not be stored as text.
        name = (Path(path).name or str(path)).encode(errors="replace").decode()
        try:
            with Path(path).open("rb") as file:
                return cls(name, file.read(limits.MAX_FILE_BYTES + 1))
        except OSError as error:
            reason = Message(
                gettext_noop("The file cannot be opened: %(reason)s."), {"reason": error.strerror}
            )
            raise InputError(reason.at(name)) from error


@dataclass
class Grid:
    """A rectangle that starts at A1.

    An empty cell is "", and an error is its text, such as "#N/A".
    """

    name: str
    rows: list[list[Cell]]
    hidden: bool = False
    # How many cells each row had before padding. Kept only for a comma-separated file.
    lengths: Sequence[int] = field(default=(), compare=False)
    # Row and column of each formula that has no value.
    unsaved: list[tuple[int, int]] = field(default_factory=list)

    def check_commas(self, header: Iterable[int], rows: Sequence[int]) -> None:
        """Typed without quotes, 8,5 becomes two cells, and its row sticks out past the header."""
        width = max((self.lengths[index] for index in header), default=0) if self.lengths else 0
        too_long = [index for index in rows if any(self.rows[index][width:])] if width else []
        if not too_long:
            return
        ends = [self.rows[index][width - 1] for index in set(rows).difference(too_long)]
        ends_in_numbers = 2 * sum(map(_is_numeric, ends)) > len(ends)
        for index in too_long:
            row = self.rows[index]
            if ends_in_numbers and not any(map(_is_numeric, row[width:])):
                continue  # a split would have pushed a number out, so this is a note
            if any(_SPLIT_NUMBER.fullmatch(f"{a},{b}".strip()) for a, b in pairwise(row)):
                raise InputError(_SPLIT_AT_COMMA, row=index + 1)


def _is_numeric(cell: Cell) -> bool:
    return str(cell).strip().replace(".", "").isdigit()


def address(row_number: int, column_index: int) -> str:
    return f"{limits.column_letters(column_index)}{row_number}"


def place(sheet_name: str, row_number: int, column_index: int) -> Message:
    cell = address(row_number, column_index)
    template = gettext_noop("Sheet %(sheet)s, cell %(cell)s")
    if not sheet_name:
        template = gettext_noop("Cell %(cell)s")
    return Message(template, {"sheet": sheet_name, "cell": cell})


def read_grids(data: bytes) -> list[Grid]:
    limits.check_file_size(len(data))
    if data.startswith(_ZIP):
        grids = _archive(data)
    elif data.startswith(_COMPOUND_FILE):
        limits.check_compound_file(data)
        # Its cells take a quarter of the bytes that XML's do.
        grids = _workbook(data, 4 * len(data))
    else:
        grids = [_delimited(data)]
    if not any(map(_has_values, grids)):
        raise InputError(NO_VALUES if any(grid.unsaved for grid in grids) else _EMPTY)
    return grids


def _has_values(grid: Grid) -> bool:
    return any(cell != "" for cell in chain.from_iterable(grid.rows))


def _archive(data: bytes) -> list[Grid]:
    try:
        return _zipped_workbook(data)
    except limits.OutOfReach:
        if (mended := without_distant_cells(data)) is data:
            raise
        return _zipped_workbook(mended)


def _zipped_workbook(data: bytes) -> list[Grid]:
    contents = limits.check_archive(data)
    if not contents.may_lack_values:
        return _workbook(data, contents.unpacked_size)
    grids = _workbook(with_unsaved_marked(data), contents.unpacked_size)
    for grid in grids:
        for number, row in enumerate(grid.rows):
            for index in [index for index, cell in enumerate(row) if cell == UNSAVED]:
                grid.unsaved.append((number, index))
                row[index] = ""
    return grids


def _workbook(data: bytes, unpacked_size: int) -> list[Grid]:
    grids, rows, cells = [], 0, 0
    share = _cell_sharer()
    with closing(_unpacked(data, limits.parser_memory(unpacked_size))) as reports:
        for report in reports:
            match report:
                case ("count", count):
                    limits.check_counts(sheets=count)
                case ("sheet", name, hidden, height, width):
                    rows, cells = rows + height, cells + height * width
                    limits.check_reach(height, width)
                    limits.check_counts(rows=rows, cells=cells)
                    grids.append(Grid(name, [], hidden))
                case ("rows", batch):
                    grids[-1].rows += map(share, batch) if cells > _MANY_CELLS else batch
                case ("done",):
                    return grids
    raise InputError(_UNOPENABLE)


def _unpacked(data: bytes, memory: int) -> Generator[tuple[Any, ...], None, None]:
    """What `unpack.py` reports, until it ends or dies."""
    command = [sys.executable, "-P", str(Path(__file__).with_name("unpack.py")), str(memory)]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
    ) as child:
        try:
            with suppress(EOFError, pickle.UnpicklingError, OSError):
                with cast(IO[bytes], child.stdin) as feed:
                    feed.write(data)
                while True:
                    yield pickle.load(cast(IO[bytes], child.stdout))
        finally:
            child.kill()


def _delimited(data: bytes) -> Grid:
    content = _decoded(data)
    separator = max(_SEPARATORS, key=lambda candidate: _separator_score(content[:65536], candidate))
    cell_count = content.count(separator)
    limits.check_counts(cells=cell_count)
    # StringIO would hold the whole text again, at four bytes a letter.
    lines = TextIOWrapper(BytesIO(content.encode()), encoding="utf-8", newline="")
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    try:
        parsed = islice(reader, limits.MAX_ROWS + 1)
        rows: list[Any] = list(map(_cell_sharer(), parsed) if cell_count > _MANY_CELLS else parsed)
    except csv.Error as error:
        raise InputError(limits.NOT_A_TABLE) from error
    limits.check_counts(rows=len(rows))
    _check_quotes(rows, separator)
    lengths = list(map(len, rows))
    width = max(lengths, default=0)
    limits.check_reach(len(rows), width)
    for row in rows:
        row += [""] * (width - len(row))
    return Grid("", rows, lengths=lengths if separator == "," else ())


def _cell_sharer() -> Callable[[list[Any]], list[Any]]:
    """A function that gives a row back with each cell that it has seen before as that same object.

    Such a cell takes 8 bytes in place of 40 to 90.
    """
    first_seen = lru_cache(maxsize=2**18, typed=True)(lambda cell: cell)
    return lambda row: list(map(first_seen, row))


def _decoded(data: bytes) -> str:
    from charset_normalizer import from_bytes

    match = from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1258"], threshold=1).best()
    content = str(match or "")
    if match is None or "\0" in content or _BINARY.search(content[:4096]):
        raise InputError(limits.NOT_A_TABLE)
    if _MARKUP.match(content):
        raise InputError(
            gettext_noop(
                "This is a web page or XML, not a workbook. Open it in Excel and save as .xlsx."
            )
        )
    # Excel's plain CSV writes "Nguy?n V?n", and whatever could still be read of it would mislead.
    if len(_LOST_ACCENT.findall(_ADDRESS.sub("", content[:8192]))) >= 3:
        raise InputError(
            gettext_noop(
                "Vietnamese letters have turned into “?”. Save as .xlsx or “CSV UTF-8” instead."
            )
        )
    return content


def _separator_score(sample: str, separator: str) -> tuple[int, int]:
    """How many rows it splits, then how many cells lie in rows of one width.

    csv.Sniffer is misled by titles and by decimal commas.
    """

    def widths(text: str) -> Counter[int]:
        rows = csv.reader(StringIO(text, newline=""), delimiter=separator)
        return Counter(len(row) for row in rows if len(row) > 1)

    even_cells = max((count * width for width, count in widths(sample).items()), default=0)
    return widths(_DECIMAL_COMMA.sub(".", sample)).total(), even_cells


def _check_quotes(rows: list[list[str]], separator: str) -> None:
    """A quote that is never closed would silently swallow every later row."""
    last = rows[-1][-1] if rows and rows[-1] else ""
    if separator in last.partition("\n")[2] and last.endswith("\n"):
        raise InputError(
            gettext_noop("A quotation mark in row %(row)s is never closed."), row=len(rows)
        )

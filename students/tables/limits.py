"""How large a file may be, and a quick look inside a zipped workbook to refuse a larger one."""

import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from typing import NamedTuple

from students.core.messages import InputError, gettext_noop

MIB = 2**20
MAX_FILE_BYTES = 64 * MIB
MAX_UNPACKED_BYTES = 512 * MIB
MAX_SHEETS = 3000
MAX_ROWS = 200_000
MAX_COLUMNS = 16_384  # as in Excel
MAX_CELLS = 10_000_000
_PARTS_PER_SHEET = 10

DAMAGED = gettext_noop("The file is damaged or cut off. Download or save it again.")
LOCKED = gettext_noop("The file is protected by a password. Save a copy without one.")
NOT_A_TABLE = gettext_noop("This is not a spreadsheet. Use an .xlsx, .xls, .ods or .csv file.")
_TOO_MANY_SHEETS = gettext_noop(
    "The file has more than %(limit)s sheets. Split it into smaller files."
)
_TOO_MANY_ROWS = gettext_noop("The file has more than %(limit)s rows. Split it into smaller files.")
_TOO_MANY_CELLS = gettext_noop(
    "The file has more than %(limit)s cells. Split it into smaller files."
)

# A cell that holds a value, beyond column ZZ or row 99,999. Excel files often format empty cells
# that far out.
_FAR_CELL = re.compile(
    rb' r="(?=[A-Z]{3}|[A-Z]+\d{6})([A-Z]{1,3})(\d{1,9})"[^<>]{0,200}(?<!/)>(?!</)'
)
_ENCRYPTED_XLSX = "EncryptedPackage".encode("utf-16-le")
_ENCRYPTED_XLS = re.compile(
    rb"\x09\x08\x10\x00\x00\x06\x05\x00.{12}(?:\x86\x00\x00\x00)?\x2f\x00", re.DOTALL
)  # FILEPASS
_TAIL_BYTES = 16_384
# To count rows and cells without parsing: the bytes that end a row, and those that mark a value.
_XLSX_MARKS = (b"</c></row>", [b"</v>", b"</is>"])
_ODS_MARKS = (b"</table:table-row>", [b" office:value-type="])
# A formula with no value after it. Excel saves one that gave "" with an empty value too, but as
# t="str". Programs built on Microsoft's Open XML SDK write <x:c> for <c>.
_UNSAVED_IN_XLSX = re.compile(rb"f>\s*(?:<(?:x:)?v ?/>|<(?:x:)?v></(?:x:)?v>)?\s*</((?:x:)?c)>")
_UNSAVED_IN_ODS = re.compile(
    rb"<table:table-cell(?![^<>]{0,999} office:value-type=)(?=[^<>]{0,999} "
    rb"table:formula=[^<>]{0,999}/>)"
)


class Contents(NamedTuple):
    unpacked_size: int
    may_lack_values: bool  # of formulas


class OutOfReach(InputError):
    """The rectangle up to a sheet's last cell is too large, though it may be nearly empty."""


def check_file_size(size: int) -> None:
    if size > MAX_FILE_BYTES:
        template = gettext_noop(
            "The file is larger than %(limit)s MiB. Split it into smaller files."
        )
        raise InputError(template, limit=MAX_FILE_BYTES // MIB)


def check_counts(sheets: int = 0, rows: int = 0, cells: int = 0) -> None:
    if sheets > MAX_SHEETS:
        raise InputError(_TOO_MANY_SHEETS, limit=MAX_SHEETS)
    if rows > MAX_ROWS:
        raise InputError(_TOO_MANY_ROWS, limit=MAX_ROWS)
    if cells > MAX_CELLS:
        raise InputError(_TOO_MANY_CELLS, limit=MAX_CELLS)


def is_within_reach(rows: int, columns: int) -> bool:
    """A sheet takes the memory of the whole rectangle up to its last cell, however empty."""
    return rows <= MAX_ROWS and columns <= MAX_COLUMNS and rows * columns <= MAX_CELLS


def check_reach(rows: int, columns: int) -> None:
    if not is_within_reach(rows, columns):
        template = gettext_noop(
            "A sheet reaches cell %(cell)s, past the limit of %(rows)s rows, "
            "%(columns)s columns or %(cells)s cells. "
            "Delete stray cells (Ctrl+End finds the last one), or split the file."
        )
        cell = f"{column_letters(columns - 1)}{rows}"
        raise OutOfReach(template, cell=cell, rows=MAX_ROWS, columns=MAX_COLUMNS, cells=MAX_CELLS)


def column_letters(index: int) -> str:
    return (column_letters(index // 26 - 1) if index >= 26 else "") + chr(ord("A") + index % 26)


def column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**power for power, letter in enumerate(letters[::-1]))


def parser_memory(unpacked_size: int) -> int:
    """Room for the largest empty rectangle that is allowed, and for the file's own cells."""
    return min(640 * MIB + 8 * unpacked_size, 2048 * MIB)


def check_compound_file(data: bytes) -> None:
    if _ENCRYPTED_XLSX in data or _ENCRYPTED_XLS.search(data):
        raise InputError(LOCKED)


def check_archive(data: bytes) -> Contents:
    """Counts here may fall short; exact ones are checked when the sheets are parsed."""
    # Before zipfile lists every part.
    check_counts(sheets=data.count(b"PK\x01\x02") // _PARTS_PER_SHEET)
    with opened(data) as archive:
        _check_directory(archive.infolist())
        unpacked_size = sum(part.file_size for part in archive.infolist())
        return Contents(unpacked_size, may_lack_values=_check_contents(archive))


@contextmanager
def opened(data: bytes) -> Iterator[zipfile.ZipFile]:
    try:
        with zipfile.ZipFile(BytesIO(data)) as archive:
            yield archive
    except (
        zipfile.BadZipFile,
        zlib.error,
        EOFError,
        OSError,
        ValueError,
        RuntimeError,
        OverflowError,
    ) as error:
        raise InputError(DAMAGED) from error


def _check_directory(parts: list[zipfile.ZipInfo]) -> None:
    if any(part.flag_bits & 1 or part.filename == "encrypted-package" for part in parts):
        raise InputError(LOCKED)
    if not any(part.filename.lower().startswith(("xl/", "xl\\", "content.xml")) for part in parts):
        raise InputError(NOT_A_TABLE)
    if any(part.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for part in parts):
        raise InputError(DAMAGED)
    if sum(part.file_size for part in parts) > MAX_UNPACKED_BYTES:
        template = gettext_noop(
            "The file unpacks to more than %(limit)s MiB. Split it into smaller files."
        )
        raise InputError(template, limit=MAX_UNPACKED_BYTES // MIB)


def _check_contents(archive: zipfile.ZipFile) -> bool:
    """Counts rows and cells, and says whether some formula may lack its value.

    Reading each part to its end also proves its stated size, as a false one fails the checksum.
    """
    rows = cells = 0
    may_lack_values = False
    for part in archive.infolist():
        row_end, values = _ODS_MARKS if part.filename == "content.xml" else _XLSX_MARKS
        tail = b""
        with archive.open(part) as stream:
            while chunk := stream.read(MIB):
                rows += chunk.count(row_end)
                cells += sum(map(chunk.count, values))
                tail = chunk
                check_counts(rows=rows, cells=cells)
                may_lack_values = may_lack_values or _may_lack_values(chunk)
        _check_tail(tail[-_TAIL_BYTES:])
    return may_lack_values


def _may_lack_values(chunk: bytes) -> bool:
    if b" table:formula=" in chunk:
        return bool(_UNSAVED_IN_ODS.search(chunk))
    for end in _UNSAVED_IN_XLSX.finditer(chunk):
        start = chunk.rfind(b"<%s " % end[1], max(0, end.start() - 9000), end.start())
        if b' t="str"' not in chunk[start : end.start()] or b"v" not in end[0]:
            return True
    return False


def _check_tail(tail: bytes) -> None:
    """A stray cell is the last of its sheet, and finding it here lets the message name it."""
    if b"<manifest:encryption-data" in tail:
        raise InputError(LOCKED)
    for letters, row in _FAR_CELL.findall(tail):
        check_reach(int(row), column_number(letters))

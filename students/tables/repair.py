"""Two faults of zipped workbooks, mended in a copy before the parser sees them.

python-calamine 0.12 has no option for either, and this is what it does with them:

- A formula with no saved value, as openpyxl writes every formula, reads as an empty cell. The mark
  would be lost without a word.
- One stray cell makes it allocate the whole sheet up to there. At IV65536 that is 17 million cells,
  so the file would be refused, and at XFD1048576 the parser dies.

The XML is streamed and its bytes are spliced, since a tree takes twenty times the sheet's size.
"""

import re
import zipfile
from collections.abc import Callable, Sequence
from io import BytesIO
from typing import NamedTuple
from xml.parsers import expat

from students.core.messages import InputError, gettext_noop
from students.tables import limits

MAX_MENDED_BYTES = 32 * limits.MIB  # unpacked, since all of it is held in memory
UNSAVED = "#UNSAVED!"
NO_VALUES = gettext_noop(
    "Some formulas have no saved value. Open the file in Excel and save it again."
)
_ADDRESS = re.compile(r"([A-Z]{1,3})(\d{1,7})")


class _Edit(NamedTuple):
    start: int  # these two count bytes
    end: int
    text: str


def without_distant_cells(data: bytes) -> bytes:
    """A slip of Ctrl+Down leaves one cell at the far end of a sheet.

    Alone in its row, it is part of no table.
    """
    return _mended(data, lambda faults: faults.distant_cells) or data


def with_unsaved_marked(data: bytes) -> bytes:
    """Puts UNSAVED in place of each formula with no value, which would read as empty."""
    if mended := _mended(data, lambda faults: faults.unsaved_formulas):
        return mended
    raise InputError(NO_VALUES)


class _Faults:
    """The edits that would mend one part of an archive."""

    def __init__(self, xml: bytes) -> None:
        self.distant_cells: list[_Edit] = []
        self.unsaved_formulas: list[_Edit] = []
        self._cells_in_row = 0
        # Of the latest <c>, which is a cell of an .xlsx file.
        self._cell_start = 0
        self._cell_attributes: dict[str, str] = {}
        self._has_formula = self._has_value = self._is_in_value = False

        self._parser = expat.ParserCreate()
        self._parser.StartElementHandler = self._start
        self._parser.CharacterDataHandler = self._text
        self._parser.EndElementHandler = self._end
        self._parser.Parse(xml, True)

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        position = self._parser.CurrentByteIndex
        match tag.rpartition(":")[2]:
            case "row":
                self._cells_in_row = 0
            case "c":
                self._cells_in_row += 1
                self._cell_start, self._cell_attributes = position, attributes
                self._has_formula = self._has_value = False
            case "f":
                self._has_formula = True
            case "v" | "is":
                self._is_in_value = True
                # Excel saves a formula that gave "" with an empty value too, but as text.
                self._has_value = self._cell_attributes.get("t") == "str"
            case "table-cell" if "table:formula" in attributes:  # a cell of an .ods file
                if "office:value-type" not in attributes:
                    after_tag = position + len(f"<{tag}")
                    value = f' office:value-type="string" office:string-value="{UNSAVED}"'
                    self.unsaved_formulas.append(_Edit(after_tag, after_tag, value))

    def _text(self, text: str) -> None:
        self._has_value |= self._is_in_value

    def _end(self, tag: str) -> None:
        closing_tag = self._parser.CurrentByteIndex
        match tag.rpartition(":")[2]:
            case "v" | "is":
                self._is_in_value = False
            case "c" if self._has_formula and not self._has_value:
                address = self._address()
                place = f' r="{address[0]}"' if address else ""
                cell = f'<{tag}{place} t="inlineStr"><is><t>{UNSAVED}</t></is>'
                self.unsaved_formulas.append(_Edit(self._cell_start, closing_tag, cell))
            case "row" if self._cells_in_row == 1 and self._is_distant():
                self.distant_cells.append(_Edit(self._cell_start, closing_tag, ""))

    def _address(self) -> re.Match[str] | None:
        return _ADDRESS.fullmatch(self._cell_attributes.get("r", ""))

    def _is_distant(self) -> bool:
        if not (address := self._address()):
            return False
        letters, row = address.groups()
        return not limits.is_within_reach(int(row), limits.column_number(letters.encode()))


def _mended(data: bytes, edits_of: Callable[[_Faults], Sequence[_Edit]]) -> bytes | None:
    """None if the workbook is too large to mend, or a sheet is not well-formed XML."""
    mended = BytesIO()
    with limits.opened(data) as archive, zipfile.ZipFile(mended, "w") as copy:
        if sum(part.file_size for part in archive.infolist()) > MAX_MENDED_BYTES:
            return None
        for name in dict.fromkeys(archive.namelist()):
            with archive.open(name) as part:
                content = part.read(MAX_MENDED_BYTES)
            if name == "content.xml" or (name.endswith(".xml") and "sheet" in name.lower()):
                try:
                    content = _edited(content, edits_of(_Faults(content)))
                except (expat.ExpatError, LookupError):  # the latter for an unknown encoding
                    return None
            copy.writestr(name, content)
    return mended.getvalue()


def _edited(content: bytes, edits: Sequence[_Edit]) -> bytes:
    pieces, position = [], 0
    for start, end, text in edits:
        pieces += [content[position:start], text.encode()]
        position = end
    return b"".join([*pieces, content[position:]])

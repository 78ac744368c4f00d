import random
import struct
from datetime import date
from pathlib import Path

import pytest

from students.core.messages import InputError
from students.tables import limits
from students.tables.grids import File, address, read_grids
from tests.tables.files import (
    delimited,
    ods,
    ods_cell,
    ods_of_xml,
    unzipped,
    xlsx,
    xlsx_of_xml,
    zipped,
)

ROWS = [
    ["", "", ""],
    ["", "Họ và tên", "Toán"],
    ["", "Đặng Thùy An", 8.5],
    ["007", date(2008, 4, 25), ""],
]
XLS = Path(__file__).parents[1] / "grades" / "sheets" / "layouts" / "04_so_diem_trimmed.xls"
FIRST_CELL = '<row r="1"><c r="A1"><v>1</v></c></row>'


def refusal(data):
    with pytest.raises(InputError) as caught:
        read_grids(data)
    return str(caught.value)


@pytest.mark.parametrize("write", [xlsx, ods])
def test_every_sheet_is_read_with_cells_at_their_addresses(write):
    first, second = read_grids(write({"12A1": ROWS, "12A2": [["x"]]}))
    assert (first.name, first.rows, second.name, second.rows) == ("12A1", ROWS, "12A2", [["x"]])


@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_csv_is_read_in_any_separator_and_encoding_under_a_title(separator, encoding):
    rows = [
        ["Điểm, học kỳ 1"],
        [],
        ["Tên", "Toán", "Văn"],
        ["An", "8,5", "7,25"],
        ["Bình", "6,5", "9,0"],
    ]
    [grid] = read_grids(delimited(rows, separator, encoding))
    assert grid.rows == [["Điểm, học kỳ 1", "", ""], ["", "", ""], *rows[2:]]


def test_a_list_inside_a_cell_is_not_taken_for_the_separator():
    assert read_grids("Tên,Môn\nAn,Toán; Văn; Lý; Hóa".encode())[0].rows[1] == [
        "An",
        "Toán; Văn; Lý; Hóa",
    ]


def test_a_csv_from_vietnamese_windows_is_read():
    [grid] = read_grids("Ho\u0323 tên,Toán\nĐă\u0323ng An,8\n".encode("cp1258"))
    assert grid.rows[1] == ["Đă\u0323ng An", "8"]


def test_errors_and_truth_values_become_text():
    cells = '<c r="A1" t="e"><v>#DIV/0!</v></c><c r="B1" t="b"><v>1</v></c>'
    assert read_grids(xlsx_of_xml(f'<row r="1">{cells}</row>'))[0].rows == [["#DIV/0!", "TRUE"]]


def test_addresses_are_written_as_excel_writes_them():
    assert [address(7, index) for index in (0, 25, 26, 702, 16383)] == [
        "A7",
        "Z7",
        "AA7",
        "AAA7",
        "XFD7",
    ]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (b"\n,,\n", "empty"),
        (xlsx({"S": []}), "empty"),
        (xlsx({"S": ROWS})[:-300], "cut off"),
        (XLS.read_bytes()[:2000], "cut off"),
        (b"%PDF-1.7\n1 0 obj", "not a spreadsheet"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "not a spreadsheet"),
        (zipped({"word/document.xml": "<w/>"}), "not a spreadsheet"),
        (b"\xd0\xcf\x11\xe0" + bytes(600) + "EncryptedPackage".encode("utf-16-le"), "password"),
        (
            XLS.read_bytes().replace(b"\xe1\x00\x02\x00\xb0\x04", b"\x2f\x00\x02\x00\x01\x00"),
            "password",
        ),
        (b'Name,Mark\nAn,8\n"Binh,7\nChi,6\n', "row 3 is never closed"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_cannot_be_read_is_refused_with_the_cause(data, cause):
    assert cause in refusal(data)


def test_an_ods_with_a_password_is_refused_as_such():
    entry = (
        "<manifest:file-entry><manifest:encryption-data>"
        "</manifest:encryption-data></manifest:file-entry>"
    )
    parts = unzipped(ods({"S": ROWS})) | {
        "META-INF/manifest.xml": f"<manifest:manifest>{entry}</manifest:manifest>"
    }
    assert "password" in refusal(zipped(parts))


def test_a_missing_file_is_an_input_error(tmp_path):
    with pytest.raises(InputError, match="cannot be opened"):
        File.at(tmp_path / "none.xlsx")


def test_a_file_name_that_is_not_unicode_is_made_storable(tmp_path):
    with pytest.raises(InputError, match=r"l\?p\.xlsx"):
        File.at(tmp_path / "l\udcf3p.xlsx")


@pytest.mark.parametrize(
    ("column", "row"), [("XFD", 1048576), ("A", 1048576), ("IV", 65536), ("XFD", 900)]
)
def test_a_lone_cell_far_below_the_table_is_read_around(column, row):
    stray = f'<row r="{row}"><c r="{column}{row}" t="inlineStr"><is><t>x</t></is></c></row>'
    assert read_grids(xlsx_of_xml(FIRST_CELL + stray))[0].rows == [[1]]


def test_a_far_row_of_several_cells_may_be_a_student_and_is_refused_by_its_address():
    far = '<row r="1048576"><c r="A1048576"><v>1</v></c><c r="B1048576"><v>8</v></c></row>'
    assert "A1048576" in refusal(xlsx_of_xml(FIRST_CELL + far))


def test_a_large_workbook_with_a_stray_cell_is_refused_by_its_address(monkeypatch):
    monkeypatch.setattr("students.tables.repair.MAX_MENDED_BYTES", 100)
    assert "XFD1048576" in refusal(
        xlsx_of_xml(FIRST_CELL + '<row r="1048576"><c r="XFD1048576"><v>1</v></c></row>')
    )


def test_empty_cells_may_be_formatted_to_the_last_corner():
    far = '<row r="1048576"><c r="XFC1048576" s="0"></c><c r="XFD1048576" s="0"/></row>'
    assert read_grids(xlsx_of_xml(FIRST_CELL + far))[0].rows == [[1]]


def test_stray_cells_that_the_quick_look_misses_end_only_the_parser():
    apart = (
        '<row r="1"><c r="XFD1"><v>1</v></c></row><row r="190000"><c r="A190000"><v>1</v></c></row>'
    )
    assert "far outside its table" in refusal(xlsx_of_xml(apart))


def test_an_ods_cannot_repeat_its_way_past_the_limits():
    cell = ods_cell(1).replace(
        "<table:table-cell", '<table:table-cell table:number-columns-repeated="16384"'
    )
    row = f'<table:table-row table:number-rows-repeated="1048576">{cell}</table:table-row>'
    assert refusal(ods_of_xml(f'<table:table table:name="S">{row}</table:table>'))


@pytest.mark.parametrize(
    ("limit", "value", "cause"),
    [
        ("MAX_FILE_BYTES", 100, "larger than"),
        ("MAX_UNPACKED_BYTES", 1000, "unpacks to more than"),
        ("MAX_SHEETS", 1, "more than 1 sheets"),
        ("MAX_ROWS", 7, "more than 7 rows"),
        ("MAX_CELLS", 23, "more than 23 cells"),
    ],
)
@pytest.mark.parametrize("write", [xlsx, ods])
def test_each_limit_counts_the_whole_workbook(monkeypatch, write, limit, value, cause):
    monkeypatch.setattr(limits, limit, value)
    assert cause in refusal(write({"A": ROWS, "B": ROWS}))


def test_a_csv_is_read_up_to_the_row_limit_and_no_further():
    assert len(read_grids(b"1,2\n" * limits.MAX_ROWS)[0].rows) == limits.MAX_ROWS > 100_000
    assert "rows" in refusal(b"1,2\n" * (limits.MAX_ROWS + 1))


def test_one_very_wide_csv_row_does_not_widen_all_the_others():
    assert "past the limit" in refusal(b"1,2\n" * 5000 + b"," * 5000 + b"x\n")


def test_an_archive_that_understates_its_size_is_refused():
    data = bytearray(zipped({"xl/workbook.xml": " " * 100_000}))
    struct.pack_into("<I", data, data.rindex(b"PK\x01\x02") + 24, 10)
    assert "damaged" in refusal(bytes(data))


@pytest.mark.parametrize(
    "original", [XLS.read_bytes(), xlsx({"S": ROWS}), ods({"S": ROWS})], ids=["xls", "xlsx", "ods"]
)
def test_damage_anywhere_gives_grids_or_a_message(original):
    rng = random.Random(1)
    refused = 0
    for _ in range(15):
        data = bytearray(original)
        for _ in range(rng.choice([1, 5, 40])):
            data[rng.randrange(4, len(data))] = rng.randrange(256)
        try:
            assert read_grids(bytes(data))
        except InputError:
            refused += 1
    assert refused

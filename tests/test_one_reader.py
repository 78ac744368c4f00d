"""What holds for a file of any format."""

from collections.abc import Callable
from contextlib import suppress
from io import BytesIO
from typing import NamedTuple

import pytest
from hypothesis import given, strategies as st
from openpyxl import load_workbook

from predictions.catalogue import overlay
from predictions.catalogue.reader import reading as cutoffs
from predictions.counseling.details.reading import read_details
from predictions.enrolment.lists.sheets import read_sheets
from predictions.scores.forest.national import built_in
from predictions.scores.forest.national_tables import Figure, read_figures
from students.core.messages import InputError
from students.grades.sheets.files import read_file
from students.grades.sheets.reading import Corrections
from students.tables.copies import as_workbook
from students.tables.grids import read_grids
from students.tables.headers import header_key
from tests.tables.files import delimited, ods, ods_of_xml, xlsx, xlsx_of_xml
from tests.tables.test_cells import ANY_CELL


def grades(data, mapping):
    reading = read_file(data, "a", Corrections(mapping))
    reading.require_marks()
    rows = [
        (row.full_name, row.exam_year, row.marks) for sheet in reading.sheets for row in sheet.rows
    ]
    return rows, [problem.message for sheet in reading.sheets for problem in sheet.all_problems()]


def details(data, mapping):
    reading = read_details(data, None, 2027, mapping)
    return [entry[1:] for entry in reading.entries], reading.problems


def catalogue(data, mapping):
    reading = cutoffs.read([("a", data)], mapping=mapping)
    return reading.cutoffs, reading.report()


def national(data, mapping):
    found = list(read_figures(data, built_in(), 2026, mapping))
    return [each for each in found if isinstance(each, Figure)], [
        each for each in found if not isinstance(each, Figure)
    ]


def admitted(data, mapping):
    sheets, remarks = read_sheets("a", data, mapping)
    return [(sheet.stated_year, list(sheet.columns.values())) for sheet in sheets], remarks


class Format(NamedTuple):
    read: Callable
    title: str
    table: str  # its last column holds numbers
    meanings: str

    @property
    def rows(self):
        return [[self.title], *(line.split("|") for line in self.table.split("\n"))]

    def records(self, data, **mapping):
        return self.read(data, mapping)[0]

    def notices(self, data):
        return " ".join(map(str, self.read(data, {})[1]))


FORMATS = [
    Format(
        grades,
        "Bảng điểm học kỳ 1 lớp 12A1 năm học 2025-2026",
        "Họ và tên|Văn|Toán\nLê An|7|8.5\nVũ Hoa|6|5",
        "full_name literature math",
    ),
    Format(
        details,
        "Danh sách lớp 11A1 năm học 2025-2026",
        "Họ và tên|Môn tự chọn|Điểm cộng\nLê An|Lý Hóa|1.5\nVũ Hoa|Sử Địa|1",
        "full_name electives admission_bonus",
    ),
    Format(
        catalogue,
        "Điểm chuẩn Trường Đại học Sông Mây năm 2025",
        "Tên ngành|Mã ngành|Tổ hợp|Điểm chuẩn\nLuật|7380101|C00|24.5\nKế toán|7340301|D01|22",
        "programme_name programme_code combinations cutoff",
    ),
    Format(
        national, "Phổ điểm năm 2025", "Môn|ĐTB|ĐLC\nToán|4.78|1.68\nNgữ văn|7|1.28", "code mean sd"
    ),
    Format(
        admitted,
        "Danh sách trúng tuyển năm 2025 (tốt nghiệp 2024)",
        "Họ và tên|Ngành|Nhập học|Điểm\nLê An|Luật|có|24.5\nVũ Hoa|Luật|không|22",
        "full_name group outcome score",
    ),
]
every_format = pytest.mark.parametrize("kind", FORMATS, ids=lambda kind: kind.read.__name__)


@every_format
def test_a_plain_file_gives_its_records_and_no_notice(kind):
    assert "202" in repr(kind.records(delimited(kind.rows)))
    assert kind.notices(delimited(kind.rows)) == ""


@every_format
def test_it_reads_the_same_in_every_file_type(kind):
    plain = kind.records(delimited(kind.rows))
    for data in (
        xlsx({"S": kind.rows}),
        ods({"S": kind.rows}),
        delimited(kind.rows, "\t", "utf-16"),
    ):
        assert kind.records(data) == plain


@every_format
def test_a_letterhead_a_repeated_header_and_signatures_change_nothing(kind):
    title, header, first, second = kind.rows
    above = [
        ["THPT Tứ Kỳ II", "", "Người lập: Nguyễn Thị Thu"],
        ["Căn cứ Quyết định 12/2022/QĐ về học bạ năm 2022"],
    ]
    below = [
        ["Tổng cộng", "2"],
        ["Huế, ngày 2 tháng 1 năm 2024"],
        ["Người lập", "", "Hiệu trưởng"],
        ["Tạ Lan", "", "Lò Sơn"],
    ]
    rows = [[], *above, title, [], header, first, [], header, second, *below]
    assert kind.records(delimited([["", *row] for row in rows])) == kind.records(
        delimited(kind.rows)
    )


@every_format
@pytest.mark.parametrize("unit", ["-", "({})", "[{}]", "{}"])
def test_a_row_of_units_or_column_numbers_is_no_record(kind, unit):
    title, header, *body = kind.rows
    units = [unit.format(number) for number in range(1, len(header) + 1)]
    assert kind.records(delimited([title, header, units, *body])) == kind.records(
        delimited(kind.rows)
    )


@every_format
def test_a_hidden_sheet_is_read_and_named(kind):
    workbook = load_workbook(BytesIO(xlsx({"Bìa": [["Hướng dẫn"]], "S": kind.rows})))
    workbook["S"].sheet_state = "hidden"
    workbook.save(saved := BytesIO())
    assert kind.records(saved.getvalue()) == kind.records(delimited(kind.rows))
    assert "hidden" in kind.notices(saved.getvalue())


@every_format
@pytest.mark.parametrize("count", [1, 2])
def test_formulas_with_no_saved_value_are_named(kind, count):
    rows = kind.rows
    for row in rows[-count:]:
        row[-1] = "=1+1"
    try:
        said = kind.notices(xlsx({"S": rows}))
    except InputError as error:
        said = str(error)
    assert f"Formulas in column {'ABCD'[len(rows[-1]) - 1]} have no saved value" in said


@every_format
def test_unknown_headers_are_read_once_they_are_mapped(kind):
    title, header, *body = kind.rows
    unknown = [f"cot{letter}" for letter in "wxyz"[: len(header)]]
    mapping = dict(zip(unknown, kind.meanings.split(), strict=True))
    assert kind.records(delimited([title, unknown, *body]), **mapping) == kind.records(
        delimited(kind.rows)
    )


@every_format
def test_controls_and_direction_overrides_reach_no_record(kind):
    title, header, *body = kind.rows
    marked = [[f"\u202e{row[0]}\x1b\u2066", *row[1:]] for row in body]
    assert kind.records(delimited([title, header, *marked])) == kind.records(delimited(kind.rows))


@every_format
def test_a_year_far_ahead_is_never_stored(kind):
    title, *rest = kind.rows
    data = delimited([[title[0].replace("2025", "2062").replace("2026", "2063")], *rest])
    try:
        records, notices = kind.read(data, {})
    except InputError as error:
        records, notices = [], [error]
    assert "206" not in repr(records)
    assert "206" in str(notices[0])


WORDS = "|".join(f"{kind.title}|{kind.table}" for kind in FORMATS).replace("\n", "|")
WORDS += (
    "|STT|Năm|2025|Lớp|Lớp 12A2|Ngày sinh|1/2/2008|Tổng|Hiệu trưởng|nt|(1)|IELTS|Điểm quy "
    "đổi|P10|Tên|Họ|II.||||||"
)
CELL = st.one_of(st.sampled_from(WORDS.split("|")), st.sampled_from(WORDS.split("|")), ANY_CELL)


@every_format
@given(st.lists(st.lists(CELL, max_size=6), max_size=6), st.integers(0, 4), st.data())
def test_no_rows_and_no_mapping_give_a_traceback(kind, extra, position, data):
    rows = kind.rows
    rows[position:position] = extra
    keys = [header_key(str(cell)) for row in rows for cell in row] + ["@A", "@D", "@E"]
    mapping = data.draw(
        st.dictionaries(st.sampled_from(keys), st.sampled_from([*kind.meanings.split(), "ignored"]))
    )
    with suppress(InputError):
        assert all(map(str, kind.read(delimited(rows), mapping)[1]))


def test_a_hidden_draft_does_not_outrank_the_visible_cutoffs():
    title, header, row, _ = FORMATS[2].rows
    workbook = load_workbook(
        BytesIO(xlsx({"S": [title, header, row], "Nháp": [title, header, [*row[:-1], 27]]}))
    )
    workbook["Nháp"].sheet_state = "hidden"
    workbook.save(saved := BytesIO())
    [programme] = overlay.build(FORMATS[2].records(saved.getvalue()), 2026).programmes
    assert [option.cutoff.score for option in programme.options] == [24.5]


def test_an_unsaved_mark_holds_its_row_and_an_unsaved_column_is_not_used():
    rows = [["Họ tên", "Toán", "Văn", "Sử"], ["Lê An", "=4+4", "=3+4", 5], ["Vũ Hoa", "=3+3", 6, 5]]
    [sheet] = read_file(xlsx({"S": rows}), "a").sheets
    assert [column.meaning for column in sheet.columns] == [
        "full_name",
        "ignored",
        "literature",
        "history",
    ]
    assert [[doubt.field for doubt in row.doubts] for row in sheet.rows] == [["literature"], []]


def test_a_copy_keeps_unsaved_formulas_apart_from_blanks():
    grids = read_grids(xlsx({"S": [["a", "=1+1", "", "b"]]}))
    assert read_grids(as_workbook(grids)) == grids


def test_a_formula_that_gave_an_empty_text_was_saved():
    cells = '<c r="A1"><v>1</v></c><c r="B1" t="str"><f>""</f><v></v></c><c r="C1"><f>A1</f></c>'
    assert read_grids(xlsx_of_xml(f'<row r="1">{cells}</row>'))[0].unsaved == [(0, 2)]


def test_an_unsaved_formula_is_found_in_indented_xml_with_prefixed_tags():
    row = """
    <x:row r="1" xmlns:x="http://schemas.openxmlformats.org/spreadsheetml/2006/main">
      <x:c r="A1"><x:f>1+1</x:f><x:v>2</x:v></x:c>
      <x:c r="B1">
        <x:f>A1</x:f>
      </x:c>
    </x:row>"""
    [grid] = read_grids(xlsx_of_xml(row))
    assert grid.rows == [[2, ""]]
    assert grid.unsaved == [(0, 1)]


def test_an_unsaved_formula_is_found_in_an_ods_file():
    cells = (
        '<table:table-cell office:value-type="float" office:value="1"/><table:table-cell '
        'table:formula="of:=1"/>'
    )
    table = f'<table:table table:name="S"><table:table-row>{cells}</table:table-row></table:table>'
    assert read_grids(ods_of_xml(table))[0].unsaved == [(0, 1)]

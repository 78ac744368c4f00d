import pytest

from predictions.catalogue.reader.title_words import admission_year
from students.core.messages import InputError
from students.tables.headers import header_key, stacked
from students.tables.lines import Kind
from students.tables.sections import find_tables
from students.tables.vocabulary import COMMON_NAMES, Vocabulary
from students.tables.years import exam_year
from tests.grades.sheets.tables import grid


class Cutoffs(Vocabulary):
    spellings = {"code": ["Mã ngành"], "cutoff": ["Điểm chuẩn", "Điểm"], "note": ["Ghi chú"]}
    names = COMMON_NAMES | {meaning: meaning for meaning in spellings}
    naming = ("code",)
    required = ("code", "cutoff")


def only_table(rows, **mapping):
    [[table]] = find_tables([grid(rows, "S")], Cutoffs(), mapping).stacks
    return table


def records(table):
    return {number: table.record(row) for number, row in table.rows.items()}


def test_spellings_of_one_header_share_a_key():
    assert {header_key(text) for text in ("Họ tên", "HO_TEN", "HoTen", "Ho\u0323\ntên ")} == {
        "hoten"
    }


def test_a_table_is_found_under_titles_without_its_blank_rows_and_repeated_headers():
    table = only_table(
        "Điểm chuẩn\n\nĐIỂM CHUẨN (thang 30)|ma_nganh\n25|A\n \nĐiểm chuẩn (thang 30)|Mã ngành\n"
        "26|B"
    )
    assert records(table) == {4: {"code": "A", "cutoff": "25"}, 7: {"code": "B", "cutoff": "26"}}
    assert [line.text for line in table.title] == ["Điểm chuẩn"]
    assert str(table.where(7, "code")) == "Sheet S, cell B7"


def test_a_header_may_take_two_rows():
    assert records(only_table("Mã ngành|Năm 2025\n|Chỉ tiêu|Điểm chuẩn\nA|9|25")) == {
        3: {"code": "A", "cutoff": "25"}
    }


def test_the_earlier_spelling_wins():
    assert only_table("Điểm|Điểm chuẩn|Mã ngành\n1|2|A").index["cutoff"] == 1


def test_totals_notes_and_signatures_are_no_records():
    table = only_table(
        "Mã ngành|Điểm|Ghi chú\n(1)|(2)|(3)\nA|25\nTổng cộng|25\nLưu ý: tạm\n"
        "Người lập||Hiệu trưởng\nLan||Sơn"
    )
    assert list(table.rows) == [3]
    assert [line.kind for line in table.footer[:3]] == [Kind.TOTAL, Kind.NOTE, Kind.SIGNATURE]


def test_other_sheets_are_passed_over_and_missing_columns_are_named():
    notes, data = grid("Hướng dẫn", "notes"), grid("Mã ngành|Điểm\nA|25", "data")
    found = find_tables([notes, data], Cutoffs(), {})
    assert [table.grid.name for [table] in found.stacks] == ["data"]
    assert [notice.sheet for notice in found.notices] == ["notes"]
    with pytest.raises(InputError, match=r"these columns: Điểm chuẩn\.$"):
        only_table("Mã ngành|Ghi chú\nA|x")


def test_a_mapped_column_displaces_one_that_only_looked_the_part():
    assert records(only_table("Mã ngành|Điểm|ĐC\nA|1|25", dc="cutoff")) == {
        2: {"code": "A", "cutoff": "25"}
    }


def test_a_table_with_no_known_header_or_none_at_all_can_be_mapped():
    assert list(only_table("Bảng 1\nX|Y|Z\nA|25|", x="code", y="cutoff").rows) == [3]
    assert list(only_table("A|25\nB|26", **{"@A": "code", "@B": "cutoff"}).rows) == [1, 2]


def test_a_group_label_spans_only_the_columns_that_have_labels_below():
    paths = stacked([["Tên", "", "Toán", "", "", "Văn"], ["", "", "HK1", "HK2", "", ""]])
    assert paths == [("Tên",), (), ("Toán", "HK1"), ("Toán", "HK2"), (), ("Văn",)]


@pytest.mark.parametrize(
    ("text", "admission", "exam"),
    [
        ("Năm 2025", 2025, 2025),
        ("Năm học 2025-2026", 2025, 2026),
        ("NH 25-26", 2025, 2026),
        ("Năm 2024 và 2025", None, None),
        ("Tốt nghiệp năm 2024", None, 2024),
        ("Trúng tuyển năm 2025 (tốt nghiệp 2024)", 2025, None),
        ("Ngày 22/8/2025", None, None),
        ("ĐTB (CT 2018)", None, None),
    ],
)
def test_a_year_is_read_for_what_it_dates(text, admission, exam):
    assert (admission_year(text), exam_year(text)) == (admission, exam)

import pytest

from students.messages import InputError
from students.tables.finding import Vocabulary
from students.tables.grids import Grid
from students.tables.headers import header_key, stacked

SPELLINGS = {"code": ["Mã ngành"], "cutoff": ["Điểm chuẩn", "Điểm"], "note": ["Ghi chú"]}


def grid(*rows, name="S"):
    width = max(map(len, rows))
    return Grid(name, [[*row, *[""] * (width - len(row))] for row in rows])


def find_tables(grids, spellings, required):
    return [table for tables in Vocabulary(spellings, required, naming=["code"]).find(grids) for table in tables]


def test_spellings_of_one_header_share_a_key():
    assert {header_key(text) for text in ("Họ tên", "HO_TEN", "HoTen", "Ho\u0323\ntên ")} == {"hoten"}


def test_a_table_is_found_under_titles_without_its_blank_rows_and_repeated_headers():
    header = ["ĐIỂM CHUẨN (thang 30)", "ma_nganh"]
    [table] = find_tables([grid(["Điểm chuẩn"], [], header, [25, "A"], [" "], header, [26, "B"])], SPELLINGS, ["code"])
    assert list(table.records()) == [(4, {"code": "A", "cutoff": 25}), (7, {"code": "B", "cutoff": 26})]
    assert (table.title, str(table.where(7, "code"))) == ("Điểm chuẩn", "Sheet S, cell B7")


def test_a_header_may_take_two_rows():
    [table] = find_tables([grid(["Mã ngành", "Năm 2025"], ["", "Chỉ tiêu", "Điểm chuẩn"], ["A", 9, 25])], SPELLINGS, [])
    assert list(table.records()) == [(3, {"code": "A", "cutoff": 25})]


def test_the_earlier_spelling_wins():
    [table] = find_tables([grid(["Điểm", "Điểm chuẩn"], [1, 2])], SPELLINGS, ["cutoff"])
    assert table.columns == {"cutoff": 1}


def test_other_sheets_are_passed_over_and_missing_columns_are_named():
    notes, data = grid(["Hướng dẫn"], name="notes"), grid(["Mã ngành"], ["A"], name="data")
    assert [table.grid.name for table in find_tables([notes, data], SPELLINGS, ["code"])] == ["data"]
    with pytest.raises(InputError, match=r"these columns: Điểm chuẩn\.$"):
        find_tables([notes, data], SPELLINGS, ["code", "cutoff"])


def test_a_group_label_spans_only_the_columns_that_have_labels_below():
    paths = stacked([["Tên", "", "Toán", "", "", "Văn"], ["", "", "HK1", "HK2", "", ""]])
    assert paths == [("Tên",), (), ("Toán", "HK1"), ("Toán", "HK2"), (), ("Văn",)]

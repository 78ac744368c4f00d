"""A signer, a school, an address or a cited document beside the title changes no fact."""

import random

import pytest

from students.grades.sheets.reading import Facts
from students.names import fold
from tests.grades.sheets.tables import problems, sheet, sheets

TABLE = "STT|Họ và tên|Toán|Văn\n1|Lê An|8|7"
TITLES = {
    "BẢNG ĐIỂM HỌC KỲ 1 - Lớp 12A1 - Năm học 2025-2026": Facts("12A1", 12, 2025, 2026, "term1"),
    "KẾT QUẢ THI TỐT NGHIỆP THPT NĂM 2025": Facts(None, 12, None, 2025, "exam"),
    "BẢNG ĐIỂM": Facts(),
}
FAMILY_NAMES = "Nguyễn Trần Lê Khổng Lý Tô Đặng Ca".split()
GIVEN_NAMES = (
    "Thị Thu|Thị Thư|Thị Thu Hà|Thi Thu|Văn Kỳ|Thái Học|Thị Lan|Cả Năm|Văn Khôi|Thị Thú".split("|")
)
PLACES = (
    "Tứ Kỳ II|Tân Kỳ 1|Kỳ Anh|Tam Kỳ 2|Năm Căn|Kinh Môn II|Hóc Môn|Nguyễn Du Kiến "
    "Xương|Nguyễn Thị Thu"
).split("|")
LINES = [
    "Giáo viên chủ nhiệm: {person}",
    "GVCN: {person}, lớp 10A2",
    "Người lập bảng: {person}",
    "Người kiểm tra: {person}",
    "Hiệu trưởng|{person}",
    "Thư ký 2: {person}",
    "{person}",
    "Cô {person} - ĐT 0912 2024 25",
    "THPT {place}",
    "TRƯỜNG THPT {place}",
    "Sở GD&ĐT Hải Dương|Trường THCS và THPT {place}",
    "Điểm trường {place}",
    "Cụm chuyên môn {place}",
    "Địa chỉ: Khối 10, thị trấn {place}",
    "Khối 11, phường {place}",
    "12A2 đường {place}, quận 10",
    "{place}, ngày 12 tháng 11 năm 2024",
    "Căn cứ Kế hoạch số 12/KH-THPT về thi thử tốt nghiệp lần 2, năm học 2023-2024",
    "(Kèm theo Công văn 1234/SGDĐT ngày 05/09/2023 về kiểm tra học kỳ 2)",
    "Theo Thông tư 22/2021/TT-BGDĐT, khối 10 năm học 2022-2023",
    "Quyết định số 45/QĐ về xét tốt nghiệp năm 2023",
    "Chương trình GDPT 2018",
    "Ghi chú: học kỳ 2 và cả năm sẽ bổ sung sau",
    "Họp phụ huynh học kỳ 2",
]


@pytest.mark.parametrize("line", LINES)
def test_an_extra_line_changes_no_fact(line):
    rng = random.Random(line)
    for title, facts in [*TITLES.items()] * 8:
        extra = line.format(
            person=f"{rng.choice(FAMILY_NAMES)} {rng.choice(GIVEN_NAMES)}", place=rng.choice(PLACES)
        )
        lines = [rng.choice([str, str.upper, fold])(extra), title]
        rng.shuffle(lines)
        text = rng.choice(["\n", "|", "¶"]).join(lines)
        read = sheet(f"{text}\n{TABLE}")
        assert read.facts == facts, text
        assert problems(read) == {}, text


@pytest.mark.parametrize("name", ["Thi Thu Nguyen", "THI THU HA TRAN", "Thi Thu Trang"])
@pytest.mark.parametrize("layout", ["{0}\n{1}", "{1}\n{0}", "{0}|{1}", "{0} - {1}", "{0} ({1})"])
def test_an_unaccented_name_that_begins_with_thi_thu_is_no_mock_exam(name, layout):
    for title, facts in TITLES.items():
        assert sheet(f"{layout.format(title, name)}\n{TABLE}").facts == facts


@pytest.mark.parametrize(
    "line",
    ["GVCN: Khong Thi Thu", "Khong Thi Thu", "Chu nhiem: Khong Thi Thu", "GVCN:|Khong Thi Thu"],
)
def test_a_rare_name_on_a_line_of_its_own_leaves_the_title_to_decide(line):
    assert sheet(f"BANG DIEM HOC KY 1\n{line}\n{TABLE}").facts.period == "term1"


@pytest.mark.parametrize(
    ("title", "suggested"),
    [
        ("Bang diem hoc ky 1 co Khong Thi Thu", "term1"),
        ("BANG DIEM CA NAM\nLop 12A1 chu nhiem Khong Thi Thu", "year"),
        ("BANG DIEM HOC KY 2 (CA THI THU)", "term2"),
        ("Bang diem hoc ky 1\nThi Thu Khong", "term1"),
        ("Bang diem hoc ky 1\nLop: 12A1 CN: Khong Thi Thu Lan", "term1"),
        ("Bang diem Khong Thi Thu", "mock"),
        ("THI THU HA NOI", "mock"),
    ],
)
def test_thi_thu_that_may_be_a_name_in_the_title_only_fills_in_the_question(title, suggested):
    read = sheet(f"{title}\n{TABLE}")
    assert read.facts.period is None
    assert read.suggested.period == suggested


@pytest.mark.parametrize("name", ["Khong Thi Thu 12A1 HK1", "khongthithu_hk1", "KhongThiThu HK1"])
def test_thi_thu_that_may_be_a_name_in_a_file_or_sheet_name_only_fills_in_the_question(name):
    for read in (sheet(TABLE, file_name=f"{name}.xlsx"), sheet(TABLE, name)):
        assert read.facts.period is None
        assert read.suggested.period == "term1"
    assert sheet(f"Hoc ky 2\n{TABLE}", name).facts.period == "term2"


def test_a_later_table_under_a_possible_mock_does_not_inherit_the_term():
    first, second = sheets(f"Hoc ky 1\n{TABLE}\nTHI THU HA NOI\n{TABLE.replace('8', '9')}")
    assert first.facts.period == "term1"
    assert "period" in second.unknown


@pytest.mark.parametrize(
    "title",
    [
        "THI THU",
        "Ket qua thi thu truong",
        "THI THU TRUONG THPT LE LOI",
        "THI THU KHOI 12",
        "Thi thu Ha Noi",
        "Bang diem Sao Mai thi thu lan 2",
        "KY THI TOT NGHIEP (THI THU)",
    ],
)
def test_an_unaccented_mock_exam_is_still_one(title):
    assert sheet(f"{title}\n{TABLE}").facts.period == "mock"


@pytest.mark.parametrize(
    "title",
    [
        "BẢNG ĐIỂM HỌC KỲ 1 TRƯỜNG THPT TỨ KỲ II NĂM HỌC 2025-2026",
        "Bảng điểm học kỳ 1 năm học 2025-2026 (cô Nguyễn Thị Thu)",
        "Bang diem hoc ky 1 nam hoc 2025-2026 - GV Khong Thi Thu",
        "Bảng điểm theo Thông tư 22/2021 - Học kỳ 1 - Năm học 2025-2026",
        "Trường THPT Tứ Kỳ II năm học 2025-2026\nHọc kỳ 1",
    ],
)
def test_a_name_or_a_citation_inside_the_title_is_no_part_of_it(title):
    assert sheet(f"{title}\n{TABLE}").facts == Facts(school_year=2025, period="term1")


@pytest.mark.parametrize(
    "title",
    [
        "BẢNG ĐIỂM HỌC KỲ 1 - Số liệu dự kiến",
        "BẢNG ĐIỂM TRƯỜNG THPT LÊ LỢI GIỮA HỌC KỲ 1",
        "TRƯỜNG THPT LÊ LỢI THI HỌC KỲ 1",
        "KỲ THI TỐT NGHIỆP 2025\nĐợt thi thử tháng ba",
    ],
)
def test_words_that_put_the_period_in_doubt_are_not_lost_beside_a_name(title):
    assert "period" in sheet(f"{title}\n{TABLE}").unknown


@pytest.mark.parametrize(
    "name", ["Nguyen Thi Thu 12A1 HK1", "Cô Thị Thư 12A1 HK1", "THPT Tứ Kỳ II 12A1 HK1"]
)
def test_a_name_in_a_file_or_sheet_name_is_no_period(name):
    assert sheet(TABLE, file_name=f"{name}.xlsx").facts.period == "term1"
    assert sheet(TABLE, name).facts.period == "term1"


@pytest.mark.parametrize(
    "remark",
    [
        "Điểm thi thử không tính vào bảng này",
        "Học kỳ 2 bắt đầu từ ngày 19/01/2026",
        "Lớp 12A2 cùng học thể dục",
        "Khối 11, Tân Kỳ, Nghệ An",
    ],
)
def test_a_remark_that_begins_like_a_title_changes_no_fact(remark):
    title, facts = next(iter(TITLES.items()))
    assert sheet(f"{title}\n{remark}\n{TABLE}").facts == facts
    assert sheet(f"{remark}\n{title}\n{TABLE}").facts == facts


@pytest.mark.parametrize(
    "opening", ["Theo dõi kết quả", "TRÍCH SAO BẢNG ĐIỂM", "TRUNG BÌNH CÁC MÔN"]
)
def test_a_title_may_begin_in_other_words(opening):
    assert sheet(f"{opening} HỌC KỲ 1 NĂM HỌC 2025-2026\n{TABLE}").facts == Facts(
        school_year=2025, period="term1"
    )


def test_a_line_that_is_no_title_only_fills_in_the_question():
    read = sheet(f"Sổ liên lạc học kỳ 2 khối 11 năm học 2025-2026\n{TABLE}")
    assert read.unknown == ("period", "grade", "exam_year")
    assert read.suggested == Facts(grade=11, exam_year=2027, period="term2")


def test_an_option_outranks_a_line_that_is_no_title():
    assert (
        sheet(f"Sổ liên lạc học kỳ 2\n{TABLE}", defaults=Facts(period="term1")).facts.period
        == "term1"
    )


def test_a_table_that_looks_like_the_exams_is_asked_about_when_a_line_speaks_of_a_mock():
    read = sheet("Hội đồng thi thử lần 1\nSBD|Họ tên|DIEM_THI\n01|Lê An|Toán: 8")
    assert "period" in read.unknown
    assert read.suggested.period == "mock"


def test_a_second_table_does_not_inherit_a_period_that_its_own_line_disputes():
    first, second = sheets(f"Học kỳ 1\n{TABLE}\nSổ liên lạc học kỳ 2\n{TABLE.replace('8', '5')}")
    assert first.facts.period == "term1"
    assert "period" in second.unknown


def test_a_second_table_does_not_inherit_a_class_that_its_own_line_disputes():
    _, second = sheets(f"Lớp 12A1\n{TABLE}\nTập thể 12A2\n{TABLE.replace('8', '5')}")
    assert second.facts.class_name is None


@pytest.mark.parametrize(
    "heading", ["GVCN: Lê Thị Thu|Lớp: 12A2", "Giáo viên chủ nhiệm: Lê Ba - Lớp 12A2"]
)
def test_a_second_class_may_be_named_after_its_teacher(heading):
    _, second = sheets(f"Lớp 12A1\n{TABLE}\n{heading}\n{TABLE.replace('8', '5')}")
    assert second.facts.class_name == "12A2"


def test_an_impossible_exam_year_is_named_and_asked():
    read = sheet(f"Kết quả thi tốt nghiệp năm 2072\n{TABLE}")
    assert read.unknown == ("exam_year",)
    assert "exam year 2072" in problems(read)["A2"]
    assert (
        sheet(f"Kết quả thi tốt nghiệp năm 2072\n{TABLE}", defaults=Facts(exam_year=2026))
        .rows[0]
        .exam_year
        == 2026
    )

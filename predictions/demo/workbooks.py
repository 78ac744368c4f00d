"""Invented marks as a school's software exports them: a sheet per class, under a title."""

from collections import defaultdict
from collections.abc import Sequence

from predictions.demo.invented import Period, Pupil
from students.names import sort_key
from students.tables.writing import add_sheet, new_workbook, saved

HEADERS = {
    "math": "Toán",
    "literature": "Văn",
    "foreign_language": "Ng.ngữ",
    "physics": "Lí",
    "chemistry": "Hóa",
    "biology": "Sinh",
    "history": "Sử",
    "geography": "Địa",
    "civics": "GDCD",
    "economics_law": "GDKT&PL",
    "informatics": "Tin",
    "technology": "C.nghệ",
    "defence": "GDQP",
    "industrial_technology": "CNCN",
    "agricultural_technology": "CNNN",
}
CODE, NAME, BORN, CLASS = "Mã học sinh", "Họ và tên", "Ngày sinh", "Lớp"


def grade_workbook(
    pupils: Sequence[Pupil],
    period: Period,
    columns: Sequence[str] = (CODE, NAME, BORN),
    by_class: bool = True,
) -> bytes:
    """`columns` say who a row is about.

    Unless `by_class`, one sheet lists everyone in the order given.
    """
    workbook = new_workbook()
    grade = period[0]
    present = [pupil for pupil in pupils if period in pupil.marks]
    sheets = _classes(present, grade) if by_class else {"Điểm": present}
    for name, members in sheets.items():
        table = _table(members, period, columns)
        sheet = add_sheet(workbook, name, table)
        whose = f"Khối {grade} - Lớp {name}" if by_class else f"Khối {grade}"
        for row in ([_title(pupils[0].exam_year, period)], [whose], ["(Số liệu giả lập)"], *table):
            sheet.append(row)
    return saved(workbook)


def _classes(pupils: list[Pupil], grade: int) -> dict[str, list[Pupil]]:
    classes = defaultdict(list)
    for pupil in pupils:
        classes[f"{grade}{pupil.room}"].append(pupil)
    for members in classes.values():
        members.sort(key=lambda pupil: sort_key(pupil.full_name))
    return classes


def _table(pupils: list[Pupil], period: Period, columns: Sequence[str]) -> list[list[object]]:
    marked: set[str] = set()
    for pupil in pupils:
        marked.update(pupil.marks[period])
    subjects = [subject for subject in HEADERS if subject in marked]
    rows: list[list[object]] = [["STT", *columns, *map(HEADERS.get, subjects)]]
    for number, pupil in enumerate(pupils, 1):
        who = _who(pupil, grade=period[0])
        rows.append([number, *map(who.get, columns), *map(pupil.marks[period].get, subjects)])
    return rows


def _who(pupil: Pupil, grade: int) -> dict[str, str]:
    return {
        CODE: pupil.code,
        NAME: pupil.full_name,
        BORN: f"{pupil.birth_date:%d/%m/%Y}",
        CLASS: f"{grade}{pupil.room}",
    }


def _title(exam_year: int, period: Period) -> str:
    grade, kind, sitting = period
    if kind == "exam":
        return f"KẾT QUẢ THI TỐT NGHIỆP THPT NĂM {exam_year}"
    what = f"THI THỬ LẦN {sitting}" if kind == "mock" else f"GIÁO DỤC HỌC KỲ {kind[-1]}"
    ends = exam_year + grade - 12
    return f"BẢNG TỔNG HỢP KẾT QUẢ {what}, NĂM HỌC {ends - 1} - {ends}"

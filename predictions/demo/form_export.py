"""A Google form's export, with invented answers as loosely typed as real ones."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from predictions.demo.invented import Pupil
from students.names import fold
from students.tables.writing import csv_text

HEADERS = [
    "Dấu thời gian",
    "Họ và tên",
    "Lớp",
    "Ngày sinh",
    "Dự định của em sau khi tốt nghiệp",
    "Nguyện vọng của em",
    "Điểm IELTS (nếu có)",
]
ANSWERS = [
    ("Học đại học", "BKA - IT1\nKế toán - Học viện Ngân hàng", "6,5"),
    ("Học đại học", "1. CNTT bách khoa HN 2. marketing UEH", "chưa thi"),
    ("Học đại học", "sư phạm toán sài gòn\nđiều dưỡng Phạm Ngọc Thạch", ""),
    ("Học cao đẳng", "em chưa biết ạ", "ko có"),
    ("Học nghề", "", ""),
]


def form_export(pupils: Sequence[Pupil]) -> bytes:
    sent = datetime(pupils[0].exam_year - 1, 9, 15, 20)
    rows = []
    for number, (pupil, answers) in enumerate(zip(pupils, ANSWERS, strict=False)):
        sent += timedelta(minutes=17)
        name = fold(pupil.full_name) if number % 2 else pupil.full_name
        who = [name, f"12{pupil.room}", f"{pupil.birth_date:%Y-%m-%d}"]
        rows.append([f"{sent:%Y-%m-%d %H:%M:%S}", *who, *answers])
    return csv_text(HEADERS, rows).encode()

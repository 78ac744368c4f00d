import unicodedata
from io import BytesIO

import pytest
from pypdf import PdfReader

from predictions.counseling.models import Advice
from predictions.reports.formats.layout import Style, wrapped
from predictions.reports.formats.typesetting import ACCENT_HEIGHT, REGULAR, lettering
from students.models import Student
from tests.conftest import signed_in


def printed(world):
    report = signed_in(world.teacher, "vi").get(f"/students/{world.student.pk}/report/")
    return PdfReader(BytesIO(report.content)).pages[0].extract_text()


@pytest.mark.parametrize(
    "name", ["H'Bĭ Ƀuôn Krông", "Y Ƀhŏk Niê Kdăm", "Rơ Châm Hĕ Ŭt", "Đinh ƀlŭ Čư̆ Ñê̆"]
)
def test_a_name_of_the_central_highlands_prints_whole(world, name):
    Student.objects.filter(pk=world.student.pk).update(full_name=unicodedata.normalize("NFD", name))
    assert name in printed(world)


def test_arrows_and_ticks_in_advice_are_printed(world):
    Advice.objects.create(student=world.student, text="Toán 6 → 7 ✓ Lí ≥ 8 ★")
    assert "Toán 6 → 7 ✓ Lí ≥ 8 ★" in printed(world)


def test_what_no_font_has_leaves_a_visible_mark(world):
    Advice.objects.create(student=world.student, text="Học chữ 中 nhé")
    assert "Học chữ □ nhé" in printed(world)


@pytest.mark.parametrize(("letter", "levels"), [("ơ̆", 0), ("ê̆", 1), ("Ơ̆", 1), ("Ê̆", 2)])
def test_a_loose_breve_clears_its_letter(letter, levels):
    _letter, breve = lettering(letter, REGULAR).runs
    assert breve.rise == levels * ACCENT_HEIGHT


@pytest.mark.parametrize("width", range(60, 200, 12))
def test_no_line_starts_or_ends_with_a_separator(width):
    lines = wrapped("Lớp 12A2 · Kỳ thi 2027 · 02/10/2009 · 0065", Style(9), width)
    assert [line.strip("· ") for line in lines] == lines
    assert " ".join(lines).replace("· ", "") == "Lớp 12A2 Kỳ thi 2027 02/10/2009 0065"

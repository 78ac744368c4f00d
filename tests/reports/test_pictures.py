from datetime import date
from io import BytesIO
from pathlib import PureWindowsPath
from zipfile import ZipFile

import pytest
from hypothesis import given, strategies as st
from PIL import Image, ImageColor

from predictions.reports import exporters
from predictions.reports.file_names import paths_of
from predictions.reports.formats.layout import ACCENT, PHONE, lay_out, width_of
from predictions.reports.formats.picture import SCALE, as_picture
from predictions.reports.student_sheet import student_sheets
from predictions.situation import holds
from students.models import Student
from tests.conftest import run_jobs, signed_in
from tests.counseling.helpers import add_student, struggling
from tests.reports.helpers import ordered, pages_of

AWKWARD = st.lists(
    st.sampled_from([*'aA <>:"/\\|?*.\t', "..", "CON", "nul", "ò", "(2)"]), max_size=5
)


def zip_of(user, **choices):
    return ZipFile(BytesIO(ordered(user, "pictures", **choices).content))


def paths(*students):
    return list(paths_of([Student(pk=n, **fields) for n, fields in enumerate(students)]).values())


def test_each_of_a_teachers_students_gets_a_picture_and_a_pdf_of_their_own(world):
    struggling(world.student)
    add_student(world, "Vũ Nam", "12A2")
    archive = zip_of(world.teacher)
    assert archive.namelist() == [
        "12A1/12A1 - Đặng Thùy An.png",
        "12A1/12A1 - Đặng Thùy An.pdf",
        "12A1/12A1 - Lê Văn Bình.png",
        "12A1/12A1 - Lê Văn Bình.pdf",
    ]
    [page] = pages_of(archive.read("12A1/12A1 - Lê Văn Bình.pdf"))
    assert "Lê Văn Bình" in page
    assert "Thùy An" not in page
    at_risk, other = (Image.open(archive.open(name)) for name in archive.namelist()[::2])
    assert at_risk.width == 720
    assert [has_red(at_risk), has_red(other)] == [True, False]
    assert "only to its own family" in signed_in(world.teacher).get("/reports/").text


def has_red(picture):
    return ImageColor.getrgb(ACCENT["bad"]) in [
        rgb for _, rgb in picture.convert("RGB").getcolors()
    ]


def test_every_line_of_the_layout_is_inked_where_it_belongs(world):
    world.student.advice.create(text="Ỗ Ẫ H'Bĭ Ñê̆ → ✓")
    [sheet] = student_sheets(world.school, [struggling(world.student)])
    picture = Image.open(BytesIO(as_picture(sheet))).convert("L")
    for x, y, text, style in lay_out(sheet, PHONE)[0].texts:
        right = x + width_of(text, style)
        for left in (x, right - style.size):  # its first letters, and its last
            box = (left, y - style.size, left + style.size, y + 1)
            darkest, _lightest = picture.crop([round(SCALE * edge) for edge in box]).getextrema()
            assert darkest < 170, text


def test_a_held_namesake_is_left_out_and_still_makes_the_name_carry_a_code(world):
    namesake = add_student(world, "Đặng Thuỳ An", school_code="0003")
    holds.hold(world.school, Student.objects.filter(pk=namesake.pk))
    names = zip_of(world.teacher).namelist()
    assert "12A1/12A1 - Đặng Thùy An (0001).png" in names
    assert len(names) == 4
    assert len(zip_of(world.teacher, included=[namesake.pk]).namelist()) == 6


def test_namesakes_are_told_apart_by_birth_date_then_code_then_number():
    an = {"class_name": "12A1", "full_name": "Lê An"}
    twin = an | {"birth_date": date(2009, 5, 1)}
    assert paths(
        an | {"birth_date": date(2009, 1, 5)},
        twin | {"school_code": "7"},
        twin | {"school_code": "8"},
        an,
        an,
        an | {"class_name": "12/2"},
    ) == [
        "12A1/12A1 - Lê An (05-01-2009)",
        "12A1/12A1 - Lê An (01-05-2009) (7)",
        "12A1/12A1 - Lê An (01-05-2009) (8)",
        "12A1/12A1 - Lê An",
        "12A1/12A1 - Lê An (2)",
        "12-2/12-2 - Lê An",
    ]


@given(st.lists(st.tuples(AWKWARD.map("".join), AWKWARD.map("".join)), max_size=6))
def test_any_names_give_distinct_paths_that_windows_can_store(people):
    found = paths(*({"class_name": name, "full_name": full * 30} for name, full in people))
    assert len({path.lower() for path in found}) == len(people)
    for path in found:
        folder, file = f"{path}.png".split("/")
        assert len(path) < 130
        assert not set(path) & set('<>:"\\|?*\t')
        assert folder == folder.strip(". ") != ""
        assert PureWindowsPath(file).name.split(".")[0].strip().lower() not in ("con", "nul")
        assert folder.split(".")[0].strip().lower() not in ("con", "nul")


@pytest.mark.parametrize(("most", "is_refused"), [(1, True), (2, False)])
def test_a_zip_of_too_many_is_refused_with_what_to_do(world, monkeypatch, most, is_refused):
    monkeypatch.setattr(exporters, "MOST_IN_A_ZIP", most)
    client = signed_in(world.teacher)
    client.post("/reports/?year=2027", {"file": "pictures"})
    run_jobs()
    assert ("Make it class by class" in client.get("/reports/").text) == is_refused

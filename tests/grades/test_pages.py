from datetime import date
from io import BytesIO
from pathlib import Path

import openpyxl
import pytest
from django.urls import reverse

from students.grades.sheets.blanks import BLANKS
from students.tables.grids import File
from tests.conftest import signed_in
from tests.grades.files import (
    AN,
    OTHERS,
    classmates,
    everything,
    held,
    load,
    marks,
    maths,
    pupil,
    table,
)
from tests.situation.helpers import words
from tests.uploads.helpers import answer, commit, counts_of, page_of, send, undo


def draft(user, *files):
    return send(user, "marks", dict(files))


def correct(user, upload, data, query=""):
    url = reverse("grades:correct", args=[upload.pk, 0]) + query
    assert signed_in(user).post(url, data).status_code == 302
    upload.refresh_from_db()
    return upload


def correct_column(user, upload, header, meaning, when=""):
    columns = upload.preview["detail"]["files"][0]["columns"]
    data = {
        f"meaning{n}": meaning if c["header"] == header else c["meaning"]
        for n, c in enumerate(columns)
    }
    data |= {f"when{n}": when for n, column in enumerate(columns) if column["header"] == header}
    return correct(user, upload, {"form": "columns", **data})


def test_the_preview_counts_each_kind_of_row_and_shows_old_and_new_values(school, admin):
    load(school, marks([pupil(AN, 5.5), pupil(OTHERS[0]), pupil(OTHERS[1])]))
    before = everything(school)
    rows = [
        pupil(AN, 6.5) | {"Ghi chú": "x"},
        pupil(OTHERS[0]),
        pupil(OTHERS[1], 84),
        pupil(OTHERS[2]),
    ]
    upload = draft(admin, marks(rows))
    assert list(counts_of(upload).values()) == [1, 1, 1, 1, 1]
    page = page_of(admin, upload)
    for text in ("5.5 6.5", "Ghi chú", "Term 1, grade 12", "B5"):
        assert text in words(page)
    assert everything(school) == before


def test_what_the_files_do_not_say_is_asked_before_anything_can_be_saved(school, admin):
    upload = draft(admin, ("bang.csv", table([pupil(AN)])), marks([pupil(AN, 8)]))
    assert "What the files do not say" in page_of(admin, upload)
    assert commit(admin, upload).state == "draft"
    assert not school.marks.exists()
    upload = answer(
        admin, upload, {"answer0_exam_year": 2027, "answer0_grade": 10, "answer0_period": "year"}
    )
    commit(admin, upload)
    assert maths(school) == [[7, 8]]


def test_answers_are_remembered_for_the_same_file_and_only_offered_for_its_name(school, admin):
    file = "bang.csv", table([pupil(AN)])
    answers = {"answer0_exam_year": 2027, "answer0_grade": 10, "answer0_period": "year"}
    commit(admin, answer(admin, draft(admin, file), answers))
    assert "already stored" in page_of(admin, draft(admin, file))
    other = draft(admin, ("bang.csv", table([pupil(AN, 9)])))
    assert not other.digest
    assert 'value="2027"' in page_of(admin, other)


def test_a_corrected_period_overrules_the_title_until_the_import_is_undone(school, admin):
    file = marks([pupil(AN)], period="term2")
    upload = commit(
        admin, correct(admin, draft(admin, file), {"form": "facts", "period": "year"}, "?sheet=0")
    )
    assert load(school, file).store is None
    assert school.marks.get().period == "year"
    undo(admin, upload)
    load(school, file)
    assert school.marks.get().period == "term2"


def test_a_sheet_can_be_left_out(school, admin):
    upload = draft(admin, ("bang.csv", table([pupil(AN)])), marks([pupil(OTHERS[0])]))
    commit(admin, correct(admin, upload, {"form": "facts", "left_out": "on"}))
    assert [student.full_name for student in school.students.all()] == [OTHERS[0]]


def test_a_corrected_heading_is_remembered_by_that_school_alone_until_forgotten(
    world, school, admin
):
    def file(period):
        return marks([pupil(AN) | {"Môn 4": 9}], period=period)

    commit(admin, correct_column(admin, draft(admin, file("term1")), "Môn 4", "biology"))
    load(school, file("term2"))
    load(world.school, file("term2"))
    correction = school.corrections.get()
    assert "Môn 4" in signed_in(admin).get(reverse("grades:index")).text
    signed_in(admin).post(reverse("grades:forget_correction"), {"correction": correction.pk})
    load(school, file("year"))
    assert [row.scores.get("biology") for row in school.marks.order_by("period")] == [9, 9, None]
    assert "biology" not in world.school.marks.get().scores


def test_a_column_can_be_given_a_period_of_its_own(school, admin):
    upload = draft(admin, marks([pupil(AN) | {"Năm ngoái": 9}]))
    commit(admin, correct_column(admin, upload, "Năm ngoái", "math", "year:11"))
    assert school.marks.get(grade=11, period="year").scores == {"math": 9}


def test_a_commit_notices_a_mark_that_changed_since_the_preview(school, admin):
    load(school, marks([pupil(AN, 5)]))
    upload = draft(admin, marks([pupil(AN, 6)]))
    load(school, marks([pupil(AN, 9)]))
    upload = commit(admin, upload)
    assert (upload.state, maths(school)) == ("draft", [[9]])
    assert "The data changed" in page_of(admin, upload)


def test_a_commit_is_not_stopped_by_a_change_to_other_students(school, admin):
    upload = draft(admin, marks([pupil(AN)]))
    load(school, marks(classmates(), cohort=2025))
    assert commit(admin, upload).state == "committed"


def test_every_unreadable_file_is_named_with_its_reason(school, admin):
    page = page_of(admin, draft(admin, ("empty.xlsx", b""), ("scan.xlsx", b"%PDF-1.4")))
    assert "empty.xlsx: The file is empty." in page
    assert "scan.xlsx: This is not a spreadsheet" in page
    assert "Save this import" not in page


def test_the_copy_marks_doubtful_cells_and_held_names(school, admin):
    load(school, marks([pupil(OTHERS[0], code="1")], 11))
    upload = draft(admin, marks([pupil(AN, 84, code="2"), pupil(OTHERS[1], code="1")]))
    copy = signed_in(admin).get(reverse("grades:marked_copy", args=[upload.pk, 0])).content
    sheet = openpyxl.load_workbook(BytesIO(copy)).active
    notes = {cell.coordinate: cell.comment.text for row in sheet for cell in row if cell.comment}
    assert set(notes) == {"B3", "A4"}
    assert "84" in notes["B3"]
    assert "another name" in notes["A4"]


@pytest.mark.parametrize("slug", BLANKS)
def test_a_blank_sheet_can_be_filled_in_and_uploaded(school, admin, slug):
    workbook = openpyxl.load_workbook(
        BytesIO(signed_in(admin).get(reverse("grades:blank", args=[slug])).content)
    )
    workbook.active.append(
        [{"Họ và tên": AN, "Toán": 8.5}.get(cell.value) for cell in workbook.active[1]]
    )
    workbook.save(filled := BytesIO())
    upload = draft(admin, (BLANKS[slug].file_name, filled.getvalue()))
    commit(admin, answer(admin, upload, {"answer0_exam_year": 2027, "answer0_grade": 12}))
    assert (maths(school), held(school)) == ([[8.5]], [])


def test_names_in_files_stay_text_on_every_page(school, admin):
    name = "Lê <i>Văn</i> An"
    upload = draft(
        admin, ("<b>.csv", marks([pupil(name, 84, code="0000001") | {"<u>": 1}]).content)
    )
    pages = [
        page_of(admin, upload),
        signed_in(admin).get(reverse("grades:correct", args=[upload.pk, 0])).text,
    ]
    commit(admin, upload)
    urls = reverse("grades:held"), reverse("grades:settle", args=[school.held_rows.get().pk])
    pages += [signed_in(admin).get(url).text for url in urls]
    for tag in ("<i>V", "<b>.csv", "<u>"):
        assert tag not in "".join(pages)


@pytest.mark.parametrize(
    "path",
    sorted(Path(__file__).parent.parent.glob("sheets/**/[01]*.xls*")),
    ids=lambda p: p.name[:2],
)
def test_each_sample_layout_is_stored_whole_and_only_once(school, path):
    expected = path.with_suffix(".expected.csv").read_text(encoding="utf-8").splitlines()[1:]
    file = path.name, path.read_bytes()
    load(school, File(*file), exam_year=2024, period="year")
    assert sum(len(row.scores) for row in school.marks.all()) == len(expected)
    assert load(school, File(*file), exam_year=2024, period="year").store is None


@pytest.mark.parametrize(("year", "is_doubted"), [(2024, False), (date.today().year + 1, True)])
def test_results_of_an_exam_that_is_still_to_come_are_pointed_out(school, admin, year, is_doubted):
    upload = draft(admin, ("a.csv", table([pupil(AN)], f"KẾT QUẢ THI TỐT NGHIỆP NĂM {year}")))
    assert ("has not been held yet" in page_of(admin, upload)) == is_doubted

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from predictions.admissions.models import Outcome
from predictions.situation.refresh_queue import refresh_now
from students.models import AuditEvent
from tests.counseling.helpers import (
    add_student,
    doing_well,
    get,
    give_forecast,
    give_marks,
    listed,
    sheet_of,
    struggling,
)

AN, BINH = "Đặng Thùy An", "Lê Văn Bình"


@pytest.fixture
def classified(world):
    struggling(world.student)
    give_marks(world.student, 7.0, 11, "term2")
    give_marks(world.classmate, 8.5, stated={"level": "Khá"})
    give_forecast(world.classmate, 8.0, physics=9.5, chemistry=9.5)
    refresh_now(world.school)
    return world


def test_students_with_no_summary_are_listed_in_vietnamese_order(world):
    for name in ("Vũ Đạt", "Trần Dũng", "Hồ Ân", "Bùi An"):
        add_student(world, name)
    assert listed(world.counselor) == ["Bùi An", AN, "Hồ Ân", BINH, "Trần Dũng", "Vũ Đạt"]


@pytest.mark.parametrize("text", ["dang thuy", "ĐẶNG", "an  dang", "0001"])
def test_search_ignores_accents_case_and_word_order(world, text):
    assert listed(world.counselor, q=text) == [AN]


@pytest.mark.parametrize(
    ("text", "names"),
    [("An", [AN]), ("anh", ["Trần Văn Anh"]), ("hen", ["H'Hen Niê"]), ("H’Hen", ["H'Hen Niê"])],
)
def test_search_matches_whole_words(world, text, names):
    add_student(world, "Trần Văn Anh")
    add_student(world, "H'Hen Niê")
    assert listed(world.counselor, q=text) == names


def test_part_of_a_code_is_enough(world):
    assert listed(world.counselor, q="02") == [BINH]


def test_from_2025_the_roster_shows_electives_in_place_of_a_leaning(classified):
    add_student(classified, "Khóa Cũ", exam_year=2024)
    assert "<td>Physics, History</td>" in get(classified.counselor, "roster").text
    assert "<th>Block leaning</th>" not in get(classified.counselor, "roster").text
    assert "<th>Block leaning</th>" in get(classified.counselor, "roster", year=2024).text


def test_a_search_with_no_match_points_to_other_cohorts_that_the_reader_may_see(world):
    add_student(world, "Phan Cựu", exam_year=2026)
    assert "1 in cohort 2026" in get(world.counselor, "roster", q="cuu").text
    assert "2026" not in get(world.teacher, "roster", q="cuu").text


@pytest.mark.parametrize(
    ("query", "names"),
    [
        ({"show": "at_risk"}, [AN]),
        ({"show": "sharp_drop"}, [AN]),
        ({"show": "level_differs"}, [BINH]),
        ({"show": "no_wishes"}, [AN, BINH]),
        ({"show": "no_electives"}, []),
        ({"level": "Tốt"}, [BINH]),
        ({"leaning": "natural"}, [BINH]),
        ({"revise": "math", "sort": "paper"}, [AN]),
        ({"missing": "11-term2"}, [BINH]),
        ({"went": "undecided"}, [AN, BINH]),
        ({"level": "Tốt", "show": "at_risk"}, []),
        ({"sort": "total"}, [BINH, AN]),
        ({"sort": "graduation"}, [AN, BINH]),
    ],
)
def test_the_address_filters_and_sorts(classified, query, names):
    assert listed(classified.counselor, **query) == names


def test_students_without_electives_can_be_found(world):
    doing_well(world.student)
    assert listed(world.counselor, show="no_electives") == [BINH]


def test_a_revision_list_starts_with_the_lowest_forecast(world):
    give_forecast(world.student, 8.0, math=3.5)
    give_forecast(world.classmate, 8.0, math=2.0)
    refresh_now(world.school)
    assert listed(world.counselor, revise="math", sort="paper") == [BINH, AN]


def test_classes_sort_by_their_number(world):
    add_student(world, "A Mười", "12A10")
    add_student(world, "Y Hai", "12A2")
    add_student(world, "Không Lớp", "")
    assert listed(world.counselor, sort="class") == ["Không Lớp", AN, BINH, "Y Hai", "A Mười"]
    assert listed(world.counselor, class_name="-") == ["Không Lớp"]


@pytest.mark.parametrize(
    "name",
    ["class_name", "show", "level", "leaning", "revise", "intention", "missing", "went", "q"],
)
def test_a_choice_that_is_not_on_offer_matches_nobody(classified, name):
    assert listed(classified.counselor, **{name: "x\0'%/"}) == []


def test_a_nonsensical_year_page_or_order_gives_the_usual_list(world):
    assert listed(world.counselor, year="9" * 30, page="x", sort="paper") == [AN, BINH]


def test_a_teacher_lists_and_exports_only_their_class(world):
    add_student(world, "Lớp Khác", "12A2")
    assert listed(world.teacher) == [AN, BINH]
    assert listed(world.teacher, class_name="12A2") == []
    assert "12A2" not in get(world.teacher, "roster").text
    assert sheet_of(get(world.teacher, "export")).max_row == 3


def test_the_export_holds_what_the_list_shows_as_numbers_and_inert_text(classified):
    classified.student.full_name = "=1+1"
    classified.student.save()
    Outcome.objects.create(school=classified.school, student=classified.student, status="work")
    sheet = sheet_of(get(classified.counselor, "export", show="at_risk"))
    (row,) = [
        dict(zip((cell.value for cell in sheet[1]), cells, strict=True))
        for cells in sheet.iter_rows(min_row=2)
    ]
    assert (row["Full name"].value, row["Full name"].data_type, row["Student code"].value) == (
        "=1+1",
        "s",
        "0001",
    )
    assert (row["Forecast or result: Mathematics"].value, row["Where they went"].value) == (
        3,
        "Work",
    )
    assert row["Needs attention"].value == "Graduation at risk; Sharp drop in marks"
    assert sheet.freeze_panes == "A2"
    logged = AuditEvent.objects.get(action="export")
    assert logged.detail["en"] == "Students: A list of 1 student of cohort 2027"


def test_the_export_takes_every_page(world):
    for number in range(60):
        add_student(world, f"Học Sinh {number}")
    assert len(listed(world.counselor)) == 50
    assert sheet_of(get(world.counselor, "export", page=2)).max_row == 63


@pytest.mark.parametrize(
    "name", ["roster", "dashboard", "subjects", "revision", "release", "details", "export"]
)
def test_queries_do_not_grow_with_the_school(classified, name):
    def queries():
        refresh_now(classified.school)
        get(classified.counselor, name)
        with CaptureQueriesContext(connection) as captured:
            get(classified.counselor, name)
        return len(captured)

    classified.student.notes.create(author=classified.counselor, text="Met", follow_up="2027-01-01")
    few = queries()
    for number in range(12):
        student = struggling(add_student(classified, f"Học Sinh {number}", f"12B{number}"))
        if number % 2:
            student.notes.create(author=classified.counselor, text="Met", follow_up="2027-01-01")
    assert queries() == few

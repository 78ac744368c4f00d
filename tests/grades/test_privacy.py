from django.apps import apps

from students.grades import personal_data
from tests.conftest import run_jobs
from tests.grades.files import AN, OTHERS, classmates, held, load, marks, maths, pupil
from tests.grades.test_settling import settle
from tests.uploads.helpers import send, undo


def kept_by_importing():
    models = []
    for app in ("importing", "uploads"):
        models += apps.get_app_config(app).get_models()
    return str([list(model.objects.values()) for model in models])


def with_a_history(school, admin):
    load(school, marks([pupil(AN, 5.55, code="777"), *classmates()], 10))
    load(school, marks([pupil("Nguyễn Văn Ân", 6.66, code="777")], 11))
    settle(admin, student := school.students.get(full_name=AN))
    load(school, marks([pupil(AN, 84), pupil(OTHERS[0], 91)]))
    send(admin, "marks", dict([marks([pupil(AN, 8)], period="year")]))
    return student


def test_an_erased_student_leaves_no_trace_and_others_can_still_be_undone(school, admin):
    students = school.students.filter(pk=with_a_history(school, admin).pk)
    personal_data.forget_students(school, students)
    students.delete()
    run_jobs()
    assert not any(
        trace in kept_by_importing() for trace in ("Nguyễn", "nguyen", "'777'", "5.55", "6.66")
    )
    assert held(school) == ["DOUBTFUL_CELL"]
    undo(admin, school.uploads.earliest("pk"))
    assert not school.marks.exists()


def test_erasing_a_cohort_also_takes_rows_that_never_became_students(school):
    load(school, marks([pupil(AN, 84)], cohort=2020), marks([pupil(OTHERS[0], 84), pupil(AN)]))
    personal_data.forget_cohort(school, 2020)
    assert (school.held_rows.get().exam_year, maths(school)) == (2027, [[7]])


def test_a_student_can_see_what_importing_holds_on_them_and_on_nobody_else(school, admin):
    student = with_a_history(school, admin)
    text = str(personal_data.statements_about(student))
    assert personal_data.count_rows_in_doubt(student) == 1
    assert "Nguyễn Văn Ân" in text
    assert "5.55" in text
    assert not any(name in text for name in OTHERS)

import pytest

from predictions.admissions import services
from predictions.admissions.models import Outcome
from predictions.catalogue.store import catalogue_for
from predictions.counseling import figures, tasks
from predictions.counseling.classification import classify
from predictions.counseling.cohorts import VisibleCohort
from predictions.counseling.models import Summary, Tally
from predictions.demo.invented import invent_cohort
from predictions.demo.school import MID_GRADE_12, store_cohort
from predictions.scores.apps import RETRAIN
from predictions.scores.forest.national import built_in
from predictions.situation.refresh_queue import REFRESH, refresh_now
from students.core.jobs import runner
from students.core.jobs.models import Job
from students.models import Student
from students.signals import announce_change
from tests.conftest import run_jobs
from tests.counseling.helpers import (
    add_student,
    classified,
    doing_well,
    get,
    give_forecast,
    give_marks,
    give_results,
    listed,
    struggling,
)
from tests.uploads.helpers import commit, send

DOUBTFUL_MARKS = "Họ và tên,Toán,Văn\nĐặng Thùy An,84,7\nLê Văn Bình,8,7"


def agenda(user, **query):
    return get(user, "dashboard", **query).context["agenda"]


def to_see(user):
    return [summary.student for summary, _concerns in agenda(user).to_see]


def wish_for_the_hardest(world, combination):
    catalogue = catalogue_for(world.school.pk, 2027)
    only = [
        p
        for p in catalogue.programmes
        if [option.combination for option in p.options] == [combination]
    ]
    hardest = max(only, key=lambda programme: programme.options[0].cutoff.on_30)
    services.add_wish(world.student, world.counselor, hardest, catalogue)


def test_a_new_school_is_walked_through_its_first_steps(world):
    text = get(world.other_admin, "dashboard").text
    steps = [
        "Upload grade files",
        "Look over the forecasts",
        "Say where your school is",
        "their logins",
        "Release the forecasts",
    ]
    assert sorted(steps, key=text.index) == steps
    assert "Ask the administrator" in get(world.other_teacher, "dashboard").text


def test_the_first_steps_stay_until_forecasts_are_released(world):
    doing_well(world.student)
    refresh_now(world.school)
    assert "Finish setting up" in get(world.admin, "dashboard").text
    Student.objects.update(released=True)
    assert "Finish setting up" not in get(world.admin, "dashboard").text


def test_the_cohort_about_to_sit_comes_first(world):
    for year in (2026, 2028):
        add_student(world, "Khóa Khác", exam_year=year)
    assert get(world.counselor, "dashboard").context["cohort"].year == 2027


def test_the_weeks_list_puts_the_greatest_risk_first_and_moves_on_after_a_note(world):
    struggling(world.student)
    give_marks(world.classmate, 5.0)
    give_forecast(world.classmate, 3.0)
    dropped = doing_well(add_student(world, "A Giảm"))
    give_marks(dropped, 9.5, 11, "term2")
    doing_well(add_student(world, "Không Sao"))
    refresh_now(world.school)
    assert to_see(world.counselor) == [world.classmate, world.student, dropped]
    world.classmate.notes.create(author=world.counselor, text="Met today")
    assert to_see(world.counselor) == [world.student, dropped]
    assert world.classmate in to_see(world.teacher)  # or the list would betray a private note


def test_the_weeks_list_drops_a_student_once_their_destination_is_known(world):
    struggling(world.student)
    refresh_now(world.school)
    Outcome.objects.create(
        school=world.school, student=world.student, status=Outcome.Status.UNDECIDED
    )
    assert to_see(world.counselor) == [world.student]
    Outcome.objects.update(status=Outcome.Status.COLLEGE)
    assert to_see(world.counselor) == []


def test_a_teachers_counts_and_charts_hold_only_their_class(world):
    doing_well(world.student)
    struggling(add_student(world, "Lớp Khác", "12A2"))
    give_results(add_student(world, "Khóa Trước", "12A1", 2026), math=2.0)
    refresh_now(world.school)
    assert agenda(world.counselor).headcount.concerns["at_risk"] == 1
    assert (
        agenda(world.teacher).headcount.students,
        agenda(world.teacher).headcount.concerns["at_risk"],
    ) == (2, 0)
    theirs, whole = (
        get(user, "subjects", code="math").context for user in (world.teacher, world.counselor)
    )
    assert (theirs["chosen"].mean, whole["chosen"].mean) == (8.0, 5.5)
    assert [figure.name for figure in theirs["page"]] == ["12A1"]
    assert theirs["by_cohort"] is None
    assert whole["by_cohort"]
    assert theirs["distribution"].series[0].points[2][1] == 0


def test_the_distribution_spreads_each_forecast_over_its_range_beside_the_nation(world):
    doing_well(world.student)
    give_marks(world.student, 7.0, 11, "year")
    refresh_now(world.school)
    context = get(world.counselor, "subjects", code="math").context
    ours, nation = (
        [share for _, share in series.points] for series in context["distribution"].series
    )
    assert ours[7:] == pytest.approx([40, 40, 10], abs=0.1)
    assert sum(nation[:5]) == pytest.approx(
        built_in().expected("math", 2027).percentile(5), abs=0.1
    )
    assert context["by_term"].series[0].points == [(3, 7.0), (4, 8.5)]


def test_a_former_cohort_compares_forecast_with_result_and_shows_where_students_went(world):
    first, second, unforecast = (
        add_student(world, name, exam_year=2026) for name in ("Một", "Hai", "Ba")
    )
    for student, result in ((first, 7.5), (second, 5.0), (unforecast, 1.0)):
        if student != unforecast:
            give_forecast(student, 7.0)
        give_results(student, math=result, literature=7, physics=7, history=7)
    Outcome.objects.create(
        school=world.school, student=first, status="enrolled", university_name="Đại học Mẫu"
    )
    refresh_now(world.school)
    found = agenda(world.counselor, year=2026)
    assert found.compared[0].comparison == figures.ForecastComparison(
        forecast=7.0, result=6.25, error=1.25, coverage=0.5
    )
    assert found.destinations == ([("enrolled", 1), ("undecided", 2)], [("Đại học Mẫu", 1)])
    assert "Đại học Mẫu" in get(world.counselor, "dashboard", year=2026).text
    assert get(world.counselor, "roster", year=2026).text.count("Record where they went") == 2


def test_a_retraining_only_queues_the_summaries_and_the_job_then_fills_every_page(world):
    store_cohort(world.school, invent_cohort(2027, 60), until=MID_GRADE_12)
    runner.run_here(world.school, RETRAIN)
    assert not Summary.objects.exists()
    assert Job.objects.get(kind=REFRESH).state == "queued"
    run_jobs()
    math = figures.by_subject(VisibleCohort(world.counselor, 2027, [2027]))[0]
    assert (math.students, math.to_revise) == (60, len(listed(world.counselor, revise="math")))


@pytest.mark.parametrize(
    ("combination", "concern"), [("D01", "no_safe_wish"), ("B00", "electives_misfit")]
)
def test_a_changed_wish_list_refreshes_its_student(world, combination, concern):
    world.student.electives = ["foreign_language", "physics"]
    give_forecast(world.student, 6.0, foreign_language=6.0)
    refresh_now(world.school)
    wish_for_the_hardest(world, combination)
    run_jobs()
    assert listed(world.counselor, show=concern) == [world.student.full_name]


def test_a_student_who_can_have_no_safe_wish_before_a_pass_is_flagged_for_the_risk_alone(world):
    world.student.electives = ["foreign_language", "physics"]
    give_marks(world.student, 5.0)
    give_forecast(world.student, 4.5, math=3.0, foreign_language=4.5)
    wish_for_the_hardest(world, "D01")
    refresh_now(world.school)
    assert classified(world.student).wishes.no_safe_choice
    assert listed(world.counselor, show="at_risk") == [world.student.full_name]
    assert listed(world.counselor, show="no_safe_wish") == []
    assert "No safe wish" not in get(world.counselor, "student", world.student.pk).text


def test_opting_out_empties_the_summary_at_once_and_the_charts_after_the_job(world):
    struggling(world.student)
    refresh_now(world.school)
    Student.objects.update(opted_out=True)
    announce_change(world.school)
    summary = Summary.objects.get(student=world.student)
    assert (summary.level, summary.at_risk, summary.graduation_score, summary.scores) == (
        "Đạt",
        False,
        None,
        {},
    )
    run_jobs()
    assert not Tally.objects.exists()


def test_a_student_who_is_erased_or_opts_out_while_the_job_runs_leaves_no_forecast(
    world, monkeypatch
):
    struggling(world.student)
    struggling(world.classmate)

    def with_changes_meanwhile(students):
        yield from classify(students)
        world.classmate.delete()
        Student.objects.update(opted_out=True)

    monkeypatch.setattr(tasks, "classify", with_changes_meanwhile)
    refresh_now(world.school)
    assert not Summary.objects.exists()


def test_a_failed_classification_is_reported(world):
    Job.objects.create(
        school=world.school, kind=REFRESH, state="failed", message=runner.UNEXPECTED.to_json()
    )
    assert "Something went wrong" in get(world.counselor, "dashboard").text
    Job.objects.create(school=world.school, kind=REFRESH, state="done")
    assert "Something went wrong" not in get(world.counselor, "dashboard").text


def test_a_past_cohort_is_worked_with_until_its_results_are_in(world):
    Student.objects.update(exam_year=2026)
    student = struggling(Student.objects.get(pk=world.student.pk))
    refresh_now(world.school)
    assert "See this week" in get(world.counselor, "dashboard").text
    give_results(student, math=5, literature=5, physics=5, history=5)
    refresh_now(world.school)
    text = get(world.counselor, "dashboard").text
    assert "See this week" not in text
    assert "Every cohort here has left" in text


def test_counselors_hear_of_missing_files_and_rows_to_settle(world):
    commit(
        world.counselor,
        send(world.counselor, "marks", {"12A1 HK1 2026-2027.csv": DOUBTFUL_MARKS.encode()}),
    )
    text = get(world.counselor, "dashboard").text
    assert "1 row from the grade files is waiting" in text
    assert "Whole year, grade 11" in text
    assert "grade files is waiting" not in get(world.teacher, "dashboard").text


def test_a_teacher_with_no_class_counts_nobody(world):
    struggling(world.student)
    refresh_now(world.school)
    world.teacher.homerooms.all().delete()
    cohort = VisibleCohort(world.teacher, 2027, [2027])
    assert (figures.headcount(cohort).concerns["at_risk"], figures.by_subject(cohort)) == (0, [])

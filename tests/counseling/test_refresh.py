"""The refresh job: its scope, how a backlog folds, and its turn beside retraining."""

import pytest
from django.urls import reverse
from django.utils import timezone

from predictions.catalogue.store import catalogue_for
from predictions.counseling.models import MockResult, MockTally, Summary, Tally
from predictions.scores.apps import RETRAIN
from predictions.scores.models import StoredModel
from predictions.situation.refresh_queue import REFRESH, Scope, refresh_now
from students.core.jobs import queue, runner
from students.core.jobs.models import Job
from students.signals import announce_change
from tests.conftest import run_jobs, signed_in
from tests.counseling.helpers import add_student, struggling
from tests.scores.schools import add_current, add_marks, add_past, retrain, stored_forecasts
from tests.situation.helpers import adjust, exported, outlook_for, set_details


@pytest.fixture
def cohort(world):
    students = add_current(world.school, size=30)
    announce_change(world.school)
    run_jobs()
    Job.objects.all().delete()
    return students


def correct(world, student, math):
    address = reverse("students:edit_marks", args=[student.pk, 12, "term1", 0])
    shown = student.marks.get(grade=12, period="term1").scores["math"]
    assert (
        signed_in(world.counselor).post(address, {"math": math, "initial-math": shown}).status_code
        == 302
    )


def stored_rows():
    place = ("exam_year", "class_name")
    tables = [
        Summary.objects.order_by("pk"),
        Tally.objects.order_by(*place, "code"),
        MockTally.objects.order_by(*place, "sitting", "previous", "paper"),
        MockResult.objects.order_by("student", "sitting"),
    ]
    rows = []
    for table in tables:
        rows += [row | {"id": 0} for row in table.values()]
    return rows


def test_one_students_correction_renews_their_forecast_and_nobody_elses(world, cohort):
    before = stored_forecasts(world.school)
    correct(world, cohort[0], "2")
    run_jobs()
    after = stored_forecasts(world.school)
    assert [pk for pk in before if before[pk] != after[pk]] == [cohort[0].pk]
    assert (
        Summary.objects.get(pk=cohort[0].pk).scores["math"]
        == outlook_for(cohort[0]).papers["math"].score
    )
    assert not Job.objects.filter(kind=RETRAIN).exists()


@pytest.mark.parametrize("change", ["mark", "override", "class", "opt-out", "deletion"])
def test_refreshing_one_student_leaves_what_a_whole_refresh_would(world, cohort, change):
    student = cohort[0]
    if change == "mark":
        correct(world, student, "2")
    elif change == "override":
        adjust(world, "math", "2", student)
    else:
        set_details(
            student,
            **{"class": {"class_name": "12Z"}, "opt-out": {"opted_out": True}}.get(change, {}),
        )
        announce_change(world.school, [student])
    if change == "deletion":
        student.delete()
    run_jobs()
    scoped = stored_rows()
    refresh_now(world.school)
    assert scoped == stored_rows()


def test_a_backlog_of_wishes_and_corrections_is_one_job(world, cohort):
    key = catalogue_for(world.school.pk, 2027).programmes[0].key
    for student in cohort[:5]:
        signed_in(world.counselor).post(
            reverse("admissions:change_wishes", args=[student.pk]), {"add": key}
        )
    correct(world, cohort[9], "2")
    scope = Scope.from_json(Job.objects.get().payload)
    assert scope.students == {student.pk for student in (*cohort[:5], cohort[9])}
    assert scope.to_forecast == {cohort[9].pk}


def test_a_change_during_a_refresh_waits_a_moment_for_others_to_join_it(world, cohort, monkeypatch):
    def change_meanwhile(*_):
        announce_change(world.school, [cohort[1]], marks=False)

    monkeypatch.setattr("predictions.counseling.tasks.renew_for", change_meanwhile)
    announce_change(world.school, [cohort[0]])
    run_jobs()
    announce_change(world.school, [cohort[2]], marks=False)
    waiting = Job.objects.unfinished().get()
    assert Scope.from_json(waiting.payload).students == {cohort[1].pk, cohort[2].pk}
    monkeypatch.setattr(timezone, "now", lambda: waiting.not_before)
    run_jobs()
    assert not Job.objects.unfinished()


def test_a_retraining_goes_ahead_of_a_refresh_that_was_queued_first(world, cohort):
    announce_change(world.school, cohort[:1], marks=False)
    retraining = queue.enqueue(world.school, RETRAIN)
    assert not runner.run(Job.objects.get(kind=REFRESH).pk)
    assert runner.run(retraining.pk)
    assert Scope.from_json(Job.objects.get(kind=REFRESH).payload).everyone


@pytest.mark.parametrize(("running", "waiting"), [(RETRAIN, REFRESH), (REFRESH, RETRAIN)])
def test_a_retraining_and_a_refresh_never_run_at_once(world, running, waiting):
    world.school.jobs.create(kind=running, state="running")
    assert not runner.run(queue.enqueue(world.school, waiting).pk)


def test_new_students_are_classified_even_if_the_retraining_fails(world):
    struggling(world.student)
    announce_change(world.school)
    Job.objects.filter(kind=RETRAIN).update(state="failed")
    run_jobs()
    assert Summary.objects.get(student=world.student).at_risk


def test_the_first_student_of_a_new_cohort_gets_a_forecast(world, cohort):
    newcomer = add_student(world, "Lê Thị Mới", "10A1", 2029)
    add_marks(newcomer, 10, "term1", math=8, literature=7)
    announce_change(world.school, [newcomer])
    run_jobs()
    assert outlook_for(newcomer).stage == 0


def test_a_model_that_learned_from_a_student_goes_when_they_opt_out(world, cohort):
    graduate = add_past(world.school, 2026)[0]
    retrain(world.school)
    set_details(graduate, opted_out=True)
    announce_change(world.school, [graduate])
    run_jobs()
    assert [model for model in StoredModel.objects.all() if graduate.pk in model.student_ids] == []


def test_the_export_says_when_a_correction_is_still_waiting(world, cohort):
    correct(world, cohort[0], "2")
    assert "Marks have changed" in exported(world.school)[1]
    retrain(world.school)
    assert exported(world.school)[1] == ""


def test_finished_refreshes_do_not_pile_up(world):
    Job.objects.bulk_create(Job(school=world.school, kind=REFRESH, state="done") for _ in range(50))
    refresh_now(world.school)
    assert Job.objects.count() == 20

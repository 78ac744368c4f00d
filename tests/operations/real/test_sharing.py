"""Several people at once, a restore under their feet, and a disk that fills."""

import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from threading import Event

import pytest

from predictions.demo.invented import invent_cohort
from students.operations.web_server import THREADS
from tests.accounts.helpers import PASSWORD
from tests.operations.invented_school import CURRENT, NAME, grade_file, next_term
from tests.operations.real.conftest import POSTGRES
from tests.processes import wait_until
from tests.visitor import Visitor


def together(*actions):
    with ThreadPoolExecutor(len(actions)) as people:
        return [outcome.result() for outcome in [people.submit(action) for action in actions]]


def test_two_people_who_import_the_same_new_class_store_it_once(school):
    school.serve()
    admin, counselor = school.visit("admin"), school.visit("counselor")
    new_class = [grade_file(invent_cohort(2028, 30), (11, "term1", 0))]
    mine, theirs = together(lambda: admin.upload(new_class), lambda: counselor.upload(new_class))
    pages = together(lambda: admin.commit(mine), lambda: counselor.commit(theirs))
    assert sorted("The data changed after this preview" in page.text for page in pages) == [
        False,
        True,
    ]
    assert school.value("SELECT COUNT(*) FROM students_student WHERE exam_year = 2028") == 30


def test_two_commands_that_import_the_same_new_class_store_it_once(school):
    path = school.folder / "class.xlsx"
    path.write_bytes(grade_file(invent_cohort(2028, 300), (11, "term1", 0)).content)
    together(*[lambda: school.manage("import_sheets", "--school", NAME, path)] * 2)
    assert school.value("SELECT COUNT(*) FROM students_student WHERE exam_year = 2028") == 300


def test_two_people_who_correct_one_student_keep_both_changes_or_are_told_of_the_clash(school):
    school.serve()
    admin, counselor = school.visit("admin"), school.visit("counselor")
    path = f"/students/{school.student}/marks/12/term1/0/"
    mine, theirs = admin.get(path), counselor.get(path)
    together(
        lambda: admin.submit(mine, math="1,1"), lambda: counselor.submit(theirs, literature="2,2")
    )
    mine, theirs = admin.get(path), counselor.get(path)
    assert (mine.fields["math"], mine.fields["literature"]) == ("1.1", "2.2")
    pages = together(
        lambda: admin.submit(mine, math="3"), lambda: counselor.submit(theirs, math="4")
    )
    assert sorted(page.path == path for page in pages) == [False, True]


def test_pages_are_read_while_more_sign_ins_than_threads_wait_for_a_long_write(school):
    if POSTGRES:
        pytest.skip("PostgreSQL has no lock on the whole database")
    school.serve()
    student, counselor = school.visit("student"), school.visit("counselor")
    page, latecomers = f"/students/{school.student}/marks/", 2 * THREADS
    views = "SELECT COUNT(*) FROM students_auditevent WHERE action = 'view'"
    with ThreadPoolExecutor(latecomers) as people, school.database() as importer:
        visitors = [Visitor(school.address) for _ in range(latecomers)]
        for visitor in visitors:
            visitor.get("/login/")
        importer.execute("BEGIN IMMEDIATE")
        sign_ins = [
            people.submit(visitor.post, "/login/", username="student", password=PASSWORD)
            for visitor in visitors
        ]
        for _ in range(10):
            assert student.get(page).status == 200
        assert counselor.get(page).status == 200
        # Which notes what it shows.
        assert student.get(f"/students/{school.student}/").status == 200
        assert not any(sign_in.done() for sign_in in sign_ins)
        importer.rollback()
    assert {sign_in.result().status for sign_in in sign_ins} == {200}
    wait_until(lambda: school.value(views) == 1)
    wait_until(lambda: school.value("SELECT COUNT(*) FROM scores_forecast WHERE seen != '{}'") == 1)


def test_backup_and_restore_while_a_student_reads_and_a_retraining_runs(school):
    school.serve()
    admin, student, page = (
        school.visit("admin"),
        school.visit("student"),
        f"/students/{school.student}/",
    )
    marks, forecasts, done, statuses = school.count_marks(), school.forecasts(), Event(), set()

    def keep_reading():
        while not done.wait(0.05):
            statuses.add(student.get(page).status)

    def go_back():
        try:
            backup = school.manage("backup").stdout.strip()
            school.close_gate("retrain-computed")
            admin.commit(admin.upload([next_term()]))
            school.wait_at_gate("retrain-computed")
            school.manage("restore", backup)
            school.open_gate("retrain-computed")
            school.wait_for_jobs()
        finally:
            done.set()

    together(keep_reading, go_back)
    assert statuses == {200}
    assert (school.count_marks(), school.forecasts()) == (marks, forecasts)


def test_a_restore_from_the_page_is_done_by_the_worker_and_outlives_the_session(school):
    backup, marks = Path(school.manage("backup").stdout.strip()), school.count_marks()
    school.sql("DELETE FROM students_marks")
    school.serve()
    admin = school.visit("admin")
    outcome = admin.restore(admin.get(f"/settings/backups/{backup.name}/restore/"), PASSWORD)
    assert "The backup is restored. Sign in again" in outcome.text
    assert school.count_marks() == marks


@pytest.mark.skipif(
    bool(POSTGRES) or sys.platform != "linux", reason="limits the files of a Linux process"
)
def test_a_full_disk_is_named_loses_nothing_and_needs_no_restart(school):
    import resource

    def limit_files_to(size):
        resource.prlimit(server.pid, resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))

    server, marks = school.serve(), school.count_marks()
    admin, student = school.visit("admin"), school.visit("student")
    preview = admin.upload([next_term()])
    limit_files_to(4096)
    refused = admin.commit(preview)
    assert refused.status == 507
    assert "may be full" in refused.text
    assert "may be full" in admin.post("/settings/backups/").text
    assert student.get(f"/students/{school.student}/marks/").status == 200
    assert admin.get(f"/students/{school.student}/").status == 200
    # It tries a write at most once a second.
    wait_until(lambda: admin.get("/health/").status == 503)
    assert school.count_marks() == marks
    assert not list(school.data.glob("backups/*manual*"))

    limit_files_to(resource.RLIM_INFINITY)
    admin.commit(preview)
    wait_until(lambda: school.count_marks() == marks + CURRENT)
    assert admin.get("/health/").status == 200
    assert school.value("PRAGMA integrity_check") == "ok"

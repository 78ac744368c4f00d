"""A student's request arrives while one worker retrains and another draws their class's PDF."""

import json
from io import BytesIO

import pytest
from pypdf import PdfReader

from tests.operations.invented_school import CURRENT, PAST


def pages_of_the_ready_pdf(school, counselor):
    export = school.value("SELECT id FROM exports_export")
    content = counselor.get(f"/exports/{export}/download/?outdated=1").content
    return [page.extract_text() for page in PdfReader(BytesIO(content)).pages]


def name_of(school, student):
    return school.value(f"SELECT full_name FROM students_student WHERE id = {student}")


def learned_from(school):
    stored = school.sql("SELECT CAST(student_ids AS TEXT) FROM scores_storedmodel")
    return {student for (ids,) in stored for student in json.loads(ids)}


def opt_out(school, admin, student):
    admin.post(f"/students/{student}/rights/", agreed="no", given_by="guardian", evidence="Phiếu")


def erase(school, admin, student):
    admin.post(f"/students/{student}/rights/erase/", typed=name_of(school, student))


@pytest.mark.parametrize(("close", "own_pages"), [(opt_out, 1), (erase, 0)])
def test_neither_running_job_brings_back_what_was_closed(school, close, own_pages):
    student, name, former = (
        school.student,
        name_of(school, school.student),
        min(learned_from(school)),
    )
    # So that the running job has learned from `former` afresh.
    school.sql("DELETE FROM scores_storedmodel")
    school.env["SITU_JOB_LEASE_SECONDS"] = "60"
    school.redis()
    for start in (school.worker, school.worker, school.serve):
        start()
    school.wait_for_workers(2)
    admin, counselor = school.visit("admin"), school.visit("counselor")
    for job, user, button in (
        ("retrain", admin, "/model/retrain/"),
        ("export", counselor, "/reports/"),
    ):
        school.close_gate(f"{job}-computed")
        user.post(button)
        school.wait_at_gate(f"{job}-computed")

    for each in (student, former):
        close(school, admin, each)
    for job in ("retrain", "export"):
        school.open_gate(f"{job}-computed")
    school.wait_for_jobs()

    forecast = {pk for pk, _ in school.forecasts()}
    assert student not in forecast
    assert len(forecast) == CURRENT - 1
    assert former not in learned_from(school)
    assert len(learned_from(school)) == PAST - 1
    assert "so it is made afresh" in counselor.get("/reports/").text
    pages = pages_of_the_ready_pdf(school, counselor)
    assert ["Likely range" in page for page in pages if name in page] == [False] * own_pages
    assert ["Likely range" in page for page in pages if name not in page] == [True] * (CURRENT - 1)

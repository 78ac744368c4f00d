import signal
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.operations.invented_school import CURRENT, NAME, next_term
from tests.operations.real.conftest import posix_only
from tests.processes import kill, wait_until


def correct_math(school, visitor, mark):
    path = f"/students/{school.student}/marks/12/term1/0/"
    assert visitor.submit(visitor.get(path), math=mark).path != path


def forecasts_are_current(school):
    published = school.forecasts()
    school.sql("DELETE FROM scores_forecast")
    school.manage("retrain", "--school", NAME)
    return len(published) == CURRENT and school.forecasts() == published


def test_an_import_killed_halfway_stores_nothing_and_finishes_after_a_restart(school):
    server, marks, forecasts = school.serve(), school.count_marks(), school.forecasts()
    counselor = school.visit("counselor")
    preview = counselor.upload([next_term()])
    school.close_gate("upload-written")
    with ThreadPoolExecutor() as browser:
        request = browser.submit(counselor.commit, preview)
        school.wait_at_gate("upload-written")
        kill(server)
    assert isinstance(request.exception(), OSError)
    assert school.count_marks() == marks

    school.serve()
    school.wait_for_jobs()
    assert school.count_marks() == marks + CURRENT
    assert school.forecasts() != forecasts
    assert school.retrainings() == [("done", 1)]  # on the embedded worker


@pytest.mark.parametrize("pool", ["solo", pytest.param("prefork", marks=posix_only)])
def test_a_worker_killed_during_training_leaves_the_old_forecasts_and_the_next_one_finishes(
    school, pool
):
    gate = "retrain-written" if pool == "solo" else "retrain-computed"
    school.redis()
    worker, _, forecasts = school.worker(pool), school.serve(), school.forecasts()
    student = school.visit("student")
    school.close_gate(gate)
    # Not on the page, where a correction would renew the forecast without any training.
    school.sql(
        f"""UPDATE students_marks SET scores = '{{"math": 1}}' """
        f"WHERE student_id = {school.student}"
    )
    school.visit("admin").post("/model/retrain/")
    school.wait_at_gate(gate)
    assert student.get(f"/students/{school.student}/marks/").status == 200
    assert school.forecasts() == forecasts
    kill(worker)
    assert school.forecasts() == forecasts
    assert school.retrainings() == [("running", 1)]

    school.worker(pool)
    school.wait_for_jobs()
    assert school.retrainings() == [("done", 2)]
    assert school.forecasts() != forecasts


@posix_only
def test_an_older_run_that_wakes_after_a_newer_one_publishes_nothing(school):
    school.redis()
    frozen, _ = school.worker(), school.serve()
    admin = school.visit("admin")
    school.close_gate("retrain-computed")
    admin.post("/model/retrain/")
    school.wait_at_gate("retrain-computed")
    school.freeze(frozen)
    correct_math(school, admin, "10")
    school.worker()
    school.wait_for_jobs()

    school.open_gate("retrain-computed")
    frozen.send_signal(signal.SIGCONT)
    wait_until(lambda: "taken over by another worker" in school.console())
    assert forecasts_are_current(school)


def test_marks_that_change_during_a_run_get_a_refresh_of_their_own(school):
    school.serve()
    before = school.forecasts()
    admin = school.visit("admin")
    school.close_gate("retrain-computed")
    admin.post("/model/retrain/")
    school.wait_at_gate("retrain-computed")
    correct_math(school, admin, "1")
    school.open_gate("retrain-computed")
    school.wait_for_jobs()
    assert school.retrainings() == [("done", 1)]
    assert school.sql(
        "SELECT state FROM jobs_job WHERE kind = 'refresh' ORDER BY id DESC LIMIT 1"
    ) == [("done",)]
    changed = [new[0] for old, new in zip(before, school.forecasts(), strict=True) if old != new]
    assert changed == [school.student]  # classmates' forecasts wait for the next retraining

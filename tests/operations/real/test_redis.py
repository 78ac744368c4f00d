import sys

import pytest
from redis import Redis

from tests.operations.invented_school import CURRENT
from tests.processes import free_port, kill, wait_until

# Through our own Celery app: without it, Celery would use its default broker and not the test's.
TELL_WORKERS = "from config.celery import app\nfor _ in range(4): app.send_task('run_job', [{}])"


def queued_messages(school):
    with Redis.from_url(school.env["REDIS_URL"]) as redis:
        return redis.llen("celery")


def test_retrain_pressed_while_redis_is_down_runs_once_it_is_back_flushed_or_restarted(school):
    port = free_port()
    kill(school.redis(port))
    school.sql("DELETE FROM scores_forecast")
    school.serve()
    admin = school.visit("admin")
    assert "<progress" in admin.post("/model/retrain/").text

    broker = school.redis(port)
    wait_until(lambda: queued_messages(school))
    with Redis.from_url(school.env["REDIS_URL"]) as redis:
        redis.flushall()
    school.worker()
    school.wait_for_jobs()
    assert school.retrainings() == [("done", 1)]
    assert len(school.forecasts()) == CURRENT

    kill(broker)  # this time under a worker that is running
    admin.post("/model/retrain/")
    school.redis(port)
    school.wait_for_jobs()
    assert school.retrainings() == [("done", 1), ("done", 1)]


@pytest.mark.skipif(sys.platform != "linux", reason="gunicorn is installed on Linux only")
def test_as_in_the_compose_file_racing_workers_run_a_repeated_message_once_and_beat_backs_up(
    school,
):
    school.env["SITU_JOB_LEASE_SECONDS"] = "60"
    school.redis()
    for start in (school.worker, school.worker, school.gunicorn):
        start()
    school.celery("beat")
    school.wait_for_workers(2)
    school.close_gate("retrain-computed")
    admin = school.visit("admin")
    admin.post("/model/retrain/")
    school.wait_at_gate("retrain-computed")
    job = school.value("SELECT MAX(id) FROM jobs_job WHERE kind = 'retrain'")
    school.manage("shell", "--no-imports", "-c", TELL_WORKERS.format(job))
    wait_until(lambda: queued_messages(school) == 0)
    school.open_gate("retrain-computed")
    school.wait_for_jobs()
    assert school.retrainings() == [("done", 1)]
    wait_until(lambda: list(school.data.glob("backups/*daily*")))
    assert "<b>2</b>Background workers" in admin.get("/settings/status/").text

"""A restore from the page, while it waits, runs and ends."""

import pytest
from django.utils import timezone

from students.core.jobs.models import Job
from students.models import AuditEvent, Student
from students.operations.backups import archive, restore_job, restoring, storage
from tests.accounts.helpers import PASSWORD, with_password
from tests.conftest import run_jobs, signed_in
from tests.operations.carrying import BACKUPS


@pytest.fixture
def kept(alone):
    """A backup of two students, of whom one has since gone."""
    path = storage.keep(storage.BackupReason.MANUAL)
    alone.classmate.delete()
    return storage.named(path.name)


@pytest.fixture
def client(alone):
    return signed_in(with_password(alone.admin))


def ask(client, kept):
    """Gives the address of the page that waits."""
    return client.post(f"{BACKUPS}{kept.path.name}/restore/", {"current": PASSWORD}).url


def test_its_page_outlives_the_session_and_can_be_reloaded(client, kept):
    address = ask(client, kept)
    assert "<progress" in client.get(address).text
    assert Student.objects.count() == 1
    run_jobs()
    assert Student.objects.count() == 2
    assert client.get(address, headers={"HX-Request": "true"})["HX-Refresh"] == "true"
    for _ in range(2):
        assert "The backup is restored. Sign in again" in client.get(address).text


def test_its_page_warns_that_work_done_meanwhile_may_be_lost(client, kept):
    assert "the restore may undo it" in client.get(ask(client, kept)).text


def test_a_second_click_and_the_backups_page_lead_to_the_same_restore(client, kept):
    address = ask(client, kept)
    assert ask(client, kept) == address
    assert client.get(BACKUPS).url == address


def test_whoever_chose_another_backup_meanwhile_sees_which_one_is_restored(client, kept):
    ask(client, kept)
    other = storage.named(storage.keep(storage.BackupReason.MANUAL).name)
    address = ask(client, other)
    heading = f"Go back to {archive.Archive(kept.path).made_at:%d/%m/%Y %H:%M}"
    assert heading in client.get(address).text
    run_jobs()
    assert heading in client.get(address).text


def test_a_click_that_waited_for_the_restore_to_end_starts_no_other(alone, client, kept):
    ask(client, kept)
    clicked_at = timezone.now()
    run_jobs()
    assert restore_job.start(alone.school, alone.admin, kept, clicked_at).finished


def test_progress_rises_through_the_safety_copy_and_the_rows(kept, monkeypatch):
    monkeypatch.setattr(archive, "ROWS_PER_REPORT", 2)
    percents = []
    restoring.restore(archive.Archive(kept.path), report=lambda done, _: percents.append(done))
    assert percents == sorted(set(percents))
    assert 75 < percents[-1] < 100


def test_the_page_shows_progress_that_the_database_cannot_take(client, kept, monkeypatch):
    address, pages = ask(client, kept), []

    def restore_part_way(*_, report, **__):
        report(42, "Putting the records back")
        pages.append(client.get(address).text)

    monkeypatch.setattr(restoring, "restore", restore_part_way)
    run_jobs()
    assert 'value="42"' in pages[0]
    assert list(kept.path.parent.iterdir()) == [kept.path]


@pytest.mark.parametrize(
    "mishap",
    [{"attempts": 1}, {"created_at": timezone.now() - 2 * restore_job.STARTS_WITHIN}],
    ids=["killed", "no worker"],
)
def test_a_restore_never_starts_long_after_it_was_asked_for(client, kept, mishap):
    address = ask(client, kept)
    Job.objects.filter(kind="restore").update(**mishap)
    run_jobs()
    assert "so nothing was changed" in client.get(address).text
    assert Student.objects.count() == 1


def test_a_backup_that_was_deleted_meanwhile_is_named(client, kept):
    address = ask(client, kept)
    kept.path.unlink()
    run_jobs()
    assert "no longer kept here" in client.get(address).text


def test_going_back_to_the_safety_copy_does_not_repeat_the_restore(client, kept, alone):
    ask(client, kept)
    run_jobs()
    [safety] = [each for each in storage.listing() if each.reason == storage.BackupReason.RESTORE]
    ask(signed_in(with_password(alone.admin)), safety)
    run_jobs()
    assert Student.objects.count() == 1
    assert AuditEvent.objects.filter(action="backup").count() == 1
    assert not Job.objects.filter(kind="restore").exclude(state="done").exists()


def test_a_wrong_token_shows_nothing(client, kept):
    ask(client, kept)
    assert "Nothing is known of this restore" in signed_in(None).get("/restoring/guess/").text

"""Taking a backup away from the page, and bringing one back."""

from django.core.files.uploadedfile import SimpleUploadedFile

from students.core.jobs import runner
from students.core.jobs.models import Job
from tests.accounts.helpers import PASSWORD, with_password
from tests.conftest import run_jobs, signed_in

BACKUPS = "/settings/backups/"
PASSPHRASE = "ba cây chụm lại"
PASSPHRASE_TWICE = {"passphrase": PASSPHRASE, "passphrase_again": PASSPHRASE}


def back_up(user):
    """The page that the admin sees once the job has ended."""
    client = signed_in(user)
    waiting = client.post(BACKUPS).url
    run_jobs()
    return client.get(waiting, follow=True)


def download(user, address=None):
    address = address or back_up(user).request["PATH_INFO"]
    return signed_in(user).post(address, PASSPHRASE_TWICE).getvalue()


def upload(user, content, passphrase=PASSPHRASE):
    """The page that asks whether to go on, or the refusal."""
    data = {"file": SimpleUploadedFile("backup", content), "passphrase": passphrase}
    return signed_in(with_password(user)).post(f"{BACKUPS}restore/", data, follow=True)


def confirm(preview, **answers):
    """The page that the admin sees once the job, if there is one, has ended."""
    client, address = preview.client, preview.request["PATH_INFO"]
    page = client.post(address, answers or {"current": PASSWORD}, follow=True)
    if "<progress" not in page.text:
        return page
    runner.run(Job.objects.get(kind="restore", state="queued").pk)
    return client.get(page.request["PATH_INFO"])


def go_back(user, kept):
    return confirm(signed_in(with_password(user)).get(f"{BACKUPS}{kept.name}/restore/"))

"""Driving the upload pages as a person does."""

from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from students.uploads.models import Upload
from tests.conftest import run_jobs, signed_in


def send(user, kind, files):
    """Upload a dict of name -> bytes, and return the draft with its preview."""
    sent = [SimpleUploadedFile(name, content) for name, content in files.items()]
    response = signed_in(user).post(reverse("uploads:start", args=[kind]), {"files": sent})
    return _settled(int(response.url.split("/")[-2]))


def answer(user, upload, data):
    signed_in(user).post(reverse("uploads:upload", args=[upload.pk]), data)
    return _settled(upload.pk)


def commit(user, upload):
    signed_in(user).post(reverse("uploads:commit", args=[upload.pk]), {"digest": upload.digest})
    return _settled(upload.pk)


def undo(user, upload):
    signed_in(user).post(reverse("uploads:undo", args=[upload.pk]))
    return _settled(upload.pk)


def page_of(user, upload):
    return signed_in(user).get(reverse("uploads:upload", args=[upload.pk])).text


def _settled(pk):
    if Upload.objects.get(pk=pk).is_busy:
        run_jobs()
    return Upload.objects.get(pk=pk)


def counts_of(upload):
    return {figure["label"]: figure["count"] for figure in upload.counts}

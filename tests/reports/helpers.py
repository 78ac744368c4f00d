from io import BytesIO

from pypdf import PdfReader

from tests.conftest import run_jobs, signed_in


def order(user, file, year=2027, language="en", **choices):
    """Presses the button, waits for the job, and gives the file's address."""
    signed_in(user, language).post(f"/reports/?year={year}", {"file": file, **choices})
    run_jobs()
    return latest_link(user)


def latest_link(user):
    return f"/exports/{user.exports.latest('job').pk}/download/"


def ordered(user, file, **choices):
    return signed_in(user).get(order(user, file, **choices))


def pages_of(pdf):
    return [" ".join(page.extract_text().split()) for page in PdfReader(BytesIO(pdf)).pages]

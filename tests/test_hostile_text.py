"""Names that look like markup or a formula stay text, on every page and in every file that the site
gives out.

The same walk checks what every response must carry, that no page shows a national ID, and that a
file with names in it is audited.
"""

import csv
import re
from collections import Counter
from html import unescape
from io import BytesIO, StringIO
from urllib.parse import parse_qsl, urljoin, urlsplit
from zipfile import ZipFile

from django.db import transaction
from django.urls import resolve, reverse
from openpyxl import load_workbook
from pypdf import PdfReader

from predictions.counseling.models import Advice, Note
from predictions.demo.invented import invent_cohort
from predictions.demo.school import MID_GRADE_12, store_cohort
from students.models import AuditEvent, Homeroom, Marks, School, Student, User
from students.signals import announce_change
from students.tables.grids import File
from students.uploads import flow
from tests.conftest import run_jobs, signed_in
from tests.grades import files
from tests.test_access import TABLE

HOSTILE = '=1+1<script>Zq</script><b>Zq"Zq'
NATIONAL_ID = "001309123456"


def fill(world):
    """Every name that a person can type or import."""
    (pupil, *_), (twin, *_) = (
        (pupils := invent_cohort(2027, 12)),
        store_cohort(world.school, pupils, MID_GRADE_12),
    )
    Marks.objects.filter(student=twin).update(student=world.student)
    twin.delete()
    for student in Student.objects.all():
        student.full_name = student.class_name = HOSTILE
        student.school_code, student.national_id = f"{HOSTILE}{student.pk}", NATIONAL_ID
        student.electives, student.released = student.electives or pupil.electives, True
        student.save()
    School.objects.filter(pk=world.school.pk).update(name=HOSTILE)
    User.objects.update(full_name=HOSTILE)
    Marks.objects.update(class_name=HOSTILE)
    Homeroom.objects.filter(teacher=world.teacher).update(class_name=HOSTILE)
    Note.objects.create(student=world.student, author=world.counselor, text=HOSTILE)
    Advice.objects.create(student=world.student, author=world.counselor, text=HOSTILE)
    sheet = files.marks(
        [files.pupil(HOSTILE, mark, room=HOSTILE, id=NATIONAL_ID) for mark in (7, 84)],
        11,
        cohort=2028,
    )
    flow.start(world.school, world.admin, "marks", [File(f"{HOSTILE}.csv", sheet.content)])
    files.load(world.school, files.marks([files.pupil(HOSTILE, 7, room=HOSTILE)], 11, cohort=2028))
    announce_change(world.school)
    run_jobs()


def check_page(content):
    text = content.decode()
    assert not re.search('<script>Zq|<b>Zq|Zq"Zq', text)
    assert NATIONAL_ID not in text
    return HOSTILE in unescape(text)


def check_workbook(content):
    cells = [
        cell
        for sheet in load_workbook(BytesIO(content))
        for row in sheet.iter_rows()
        for cell in row
    ]
    assert not any(cell.data_type == "f" and "Zq" in cell.value for cell in cells)
    return any(HOSTILE in str(cell.value) for cell in cells)


def check_csv(content):
    cells = [cell for row in csv.reader(StringIO(content.decode("utf-8-sig"))) for cell in row]
    assert not any(cell.startswith("=") for cell in cells)
    return any(HOSTILE in cell for cell in cells)


def check_pdf(content):
    text = "".join(
        "".join(page.extract_text() for page in PdfReader(BytesIO(content)).pages).split()
    )
    # A tag that was obeyed would be missing.
    assert not re.search(r"=1\+1Zq|ZqZq|</script>Zq", text)
    return HOSTILE in text


def check_zip(content):
    with ZipFile(BytesIO(content)) as archive:
        assert all(re.fullmatch(r"\w[\w. -]*(/\w[\w. -]*)*", name) for name in archive.namelist())
        return any([check(name, archive.read(name)) for name in archive.namelist()])  # noqa: C419 - check them all


CHECKS = {
    "html": check_page,
    "xlsx": check_workbook,
    "csv": check_csv,
    "pdf": check_pdf,
    "zip": check_zip,
}


def check(name, content):
    """Whether the hostile name is there, whole."""
    checker = CHECKS.get(name.rpartition(".")[2])
    return bool(checker and checker(content))


def file_name(response):
    if disposition := response.get("Content-Disposition"):
        return re.fullmatch(r'\w+; filename="([\w.-]+)"', disposition, re.ASCII)[1]
    return "page.html" if "html" in response.get("Content-Type", "") else ""


def links(url, content):
    for link in re.findall(r'(?:href|hx-get)="([/?][^"#]*)', content.decode()):
        if not link.startswith(("/static/", "//")):
            yield urljoin(url, unescape(link))


def kind_of(url):
    parts = urlsplit(url)
    query = {(key, value if key == "format" else "") for key, value in parse_qsl(parts.query)}
    return resolve(parts.path).view_name, frozenset(query)


def walk(user, client, url, visited, found):
    """The address, by GET or else by POST, and one of each kind of link that it leads to."""
    visited.add(kind_of(url))
    exports = AuditEvent.objects.filter(action="export").count()
    response = client.get(url)
    response = client.post(url) if response.status_code == 405 else response
    content, name = response.getvalue(), file_name(response)
    try:
        assert response.status_code < 500
        assert "no-store" in response["Cache-Control"]
        assert "default-src 'self'" in response["Content-Security-Policy"]
        has_names = check(name, content)
        found[name.rpartition(".")[2]] += has_names
        assert (
            name == "page.html"
            or not has_names
            or AuditEvent.objects.filter(action="export").count() > exports
        )
    except AssertionError as error:
        error.add_note(f"{url} as {user.role}")
        raise
    for link in links(url, content) if name == "page.html" else ():
        if kind_of(link) not in visited:
            walk(user, client, link, visited, found)


def test_hostile_names_stay_text_everywhere(world, settings, tmp_path):
    settings.BACKUP_DIR = tmp_path
    fill(world)
    found = Counter()
    for user in (world.admin, world.student_user, world.operator):
        visited = set()
        for name, route in TABLE.items():
            if user.role in route.roles:
                with transaction.atomic():
                    walk(
                        user,
                        signed_in(user, "vi"),
                        reverse(name, args=route.args(world) if route.args else []),
                        visited,
                        found,
                    )
                    transaction.set_rollback(True)
    assert found["html"] > 30
    assert found["xlsx"]
    assert found["pdf"]

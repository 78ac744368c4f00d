import gc
import os
from dataclasses import dataclass

import pytest
from django.conf import settings
from django.contrib.auth import login
from django.contrib.sessions.backends.db import SessionStore
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder
from django.http import HttpRequest
from django.test import Client
from django.utils import translation
from hypothesis import settings as hypothesis_settings

from config.garbage import collect_garbage_less
from students.core.jobs import runner
from students.models import Homeroom, Role, School, Student, User
from students.operations import schema

hypothesis_settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, max_examples=60
)
hypothesis_settings.load_profile("seeded")
collect_garbage_less()


def pytest_collection_finish():
    gc.freeze()  # the modules and the tests live to the end, so searching them finds nothing


def pytest_xdist_auto_num_workers():
    """One more than the cores, since tests of real servers spend much of their time waiting."""
    return (os.cpu_count() or 1) + 1


@pytest.fixture(scope="session")
def django_db_setup(django_db_setup, django_db_blocker):
    """The tables are made straight from the models, and backups need to know which version that is.

    The migrations themselves run in tests/operations/real, and whenever an old backup is restored.
    """
    with django_db_blocker.unblock():
        recorder = MigrationRecorder(connection)
        for app, name in sorted(schema.shipped()):
            recorder.record_applied(app, name)


@dataclass
class World:
    """One school with a person in every role, and the outsiders who must be kept from `student`."""

    school: School
    student: Student
    classmate: Student
    admin: User
    counselor: User
    teacher: User
    admissions: User
    student_user: User
    operator: User
    classmate_user: User
    other_teacher: User
    other_school: School
    other_admin: User


def make_user(username, role, school, **fields):
    return User.objects.create(
        username=username, full_name=username.title(), role=role, school=school, **fields
    )


def make_teacher(username, school, class_name):
    teacher = make_user(username, Role.TEACHER, school)
    Homeroom.objects.create(teacher=teacher, exam_year=2027, class_name=class_name)
    return teacher


@pytest.fixture
def world(db):
    school, other_school = (
        School.objects.create(name="THPT Một"),
        School.objects.create(name="THPT Hai"),
    )
    student, classmate = (
        Student.objects.create(
            school=school, exam_year=2027, class_name="12A1", full_name=name, school_code=code
        )
        for name, code in [("Đặng Thùy An", "0001"), ("Lê Văn Bình", "0002")]
    )
    return World(
        school=school,
        student=student,
        classmate=classmate,
        admin=make_user("admin", Role.ADMIN, school),
        counselor=make_user("counselor", Role.COUNSELOR, school),
        teacher=make_teacher("teacher", school, "12A1"),
        admissions=make_user("admissions", Role.ADMISSIONS, school),
        student_user=make_user("student", Role.STUDENT, school, student=student),
        operator=make_user("operator", Role.OPERATOR, None),
        classmate_user=make_user("classmate", Role.STUDENT, school, student=classmate),
        other_teacher=make_teacher("other-teacher", school, "12A2"),
        other_school=other_school,
        other_admin=make_user("other-admin", Role.ADMIN, other_school),
    )


def signed_in(user, language="en"):
    """A test client for that user.

    Pages come in English unless asked, so that assertions read easily.
    """
    client = Client()
    client.cookies["django_language"] = language
    if user:
        # As `force_login` does, without first storing a session only to replace it.
        request = HttpRequest()
        request.session = SessionStore()
        login(request, user, "students.accounts.backend.SchoolBackend")
        request.session.save()
        client.cookies[settings.SESSION_COOKIE_NAME] = request.session.session_key
    return client


def run_jobs():
    """Do all queued jobs now, and those that they queue."""
    runner.run_all()


@pytest.fixture(autouse=True)
def _in_english():
    with translation.override("en"):
        yield

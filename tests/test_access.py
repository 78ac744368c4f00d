"""Every address, against every role."""

from copy import deepcopy
from html import unescape
from importlib import import_module
from io import BytesIO
from pathlib import Path
from zipfile import ZipFile

import pytest
from django.db import transaction
from django.urls import URLResolver, get_resolver, reverse
from pypdf import PdfReader

from tests.conftest import signed_in
from tests.processes import ROOT
from tests.routes import SIGNED_IN, Route

# A view tells only GET and POST from the other methods, so one of those stands for them all.
METHODS = ("get", "post", "delete")
OTHER_METHODS = ("head", "options", "put", "patch")
TABLE = {"home": Route(SIGNED_IN)}
for table in sorted(Path(__file__).parent.glob("*/**/routes.py")):
    TABLE |= import_module(".".join(table.relative_to(ROOT).with_suffix("").parts)).ROUTES


def url_names(patterns, prefix=""):
    for pattern in patterns:
        if isinstance(pattern, URLResolver):
            yield from url_names(
                pattern.url_patterns, f"{pattern.namespace}:" if pattern.namespace else prefix
            )
        else:
            yield f"{prefix}{pattern.name}"


def responses(user, url, methods=METHODS):
    """Each method's response, from the same starting state."""
    client = signed_in(user, "vi")
    cookies = client.cookies
    for method in methods:
        client.cookies = deepcopy(cookies)
        with transaction.atomic():
            response = getattr(client, method)(url)
            transaction.set_rollback(True)
        yield response


def text_of(content):
    """Of a page, a PDF, a workbook or a zip."""
    if content.startswith(b"%PDF"):
        return " ".join(page.extract_text() for page in PdfReader(BytesIO(content)).pages)
    if content.startswith(b"PK"):
        with ZipFile(BytesIO(content)) as archive:
            return " ".join(text_of(archive.read(name)) for name in archive.namelist())
    return unescape(content.decode(errors="replace"))


def statuses(user, url, methods=METHODS):
    return {response.status_code for response in responses(user, url, methods)}


def test_the_table_lists_every_address():
    assert set(url_names(get_resolver().url_patterns)) == set(TABLE)


@pytest.mark.parametrize("name", TABLE)
def test_an_address_is_open_to_its_roles_and_closed_to_all_others(world, name):
    route = TABLE[name]
    url = reverse(name, args=route.args(world) if route.args else [])
    members = [
        world.admin,
        world.counselor,
        world.teacher,
        world.admissions,
        world.student_user,
        world.operator,
    ]
    for user in members:
        seen = statuses(user, url)
        if user.role in route.not_theirs:
            assert seen <= {404, 405}, (user, seen)
        elif user.role in route.roles:
            assert seen & {200, 204, 302, 400}, (user, seen)
            assert max(seen) < 500, (user, seen)
            assert 403 not in seen, (user, seen)
        else:
            assert seen == {403}, (user, seen)
    if "anonymous" not in route.roles:
        for response in responses(None, url):
            assert response.get("Location", "").startswith(reverse("accounts:login"))
    outsiders = [world.other_admin] if route.args and not route.shared else []
    outsiders += [world.classmate_user, world.other_teacher] if route.personal else []
    for user in outsiders:
        assert statuses(user, url) <= {403, 404, 405}, user


def test_no_other_method_gets_past_the_check_of_the_role(world):
    url = reverse("counseling:roster")
    assert statuses(world.student_user, url, OTHER_METHODS) == {403}
    assert statuses(None, url, OTHER_METHODS) == {302}


def test_lists_and_exports_name_a_student_only_to_those_who_may_see_them(world):
    def showing_the_student(user):
        open_to_them = [
            name for name, route in TABLE.items() if not route.args and user.role in route.roles
        ]
        return {
            name
            for name in open_to_them
            for response in responses(user, reverse(name), ("get", "post"))
            if world.student.full_name in text_of(response.getvalue())
        }

    assert {"counseling:roster", "counseling:export"} <= showing_the_student(world.teacher)
    for outsider in (
        world.classmate_user,
        world.other_teacher,
        world.admissions,
        world.other_admin,
        world.operator,
    ):
        assert showing_the_student(outsider) == set(), outsider

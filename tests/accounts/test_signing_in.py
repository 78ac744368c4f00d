from datetime import timedelta
from io import StringIO

import pytest
from axes.models import AccessAttempt
from django.core.management import CommandError, call_command
from django.db.models import F

from config import settings as real_settings
from students.core.jobs.models import Job
from students.models import AuditEvent, User
from tests.accounts.helpers import PASSWORD, is_inside, lock_out, try_signing_in, with_password
from tests.conftest import signed_in


def printed_by(*command):
    output = StringIO()
    call_command(*command, stdout=output, stderr=StringIO())
    return output.getvalue().strip()


def test_a_password_is_stored_with_argon2id_and_signs_in_whatever_the_usernames_case(
    world, settings
):
    settings.PASSWORD_HASHERS = real_settings.PASSWORD_HASHERS
    assert with_password(world.teacher).password.startswith("argon2$argon2id$v=19$m=19456,t=2,p=1$")
    assert is_inside(try_signing_in("Teacher")[0])


def test_an_unknown_name_and_a_wrong_password_get_the_same_answer(world):
    with_password(world.teacher)
    for username in ("teacher", "nobody"):
        client, answer = try_signing_in(username, "wrong")
        assert "The username or the password is wrong." in answer.text
        assert not is_inside(client)


@pytest.mark.parametrize(
    ("asked", "reached"),
    [
        ("/logins/", "/logins/"),
        ("//other.invalid/", "/"),
        ("https://other.invalid/", "/"),
        ("accounts:staff", "/"),
    ],
)
def test_signing_in_leads_only_to_a_page_of_this_site(world, asked, reached):
    assert try_signing_in(with_password(world.teacher).username, next_page=asked)[1].url == reached


def test_one_students_wrong_guesses_do_not_lock_out_the_classroom(world):
    with_password(world.student_user), with_password(world.classmate_user)
    lock_out("student")
    assert try_signing_in("STUDENT")[1].status_code == 429
    assert is_inside(try_signing_in("classmate")[0])
    assert is_inside(try_signing_in("student", REMOTE_ADDR="192.0.2.9")[0])


def test_a_lock_ends_after_ten_minutes_even_for_someone_who_kept_trying(world):
    def wait(seconds):
        AccessAttempt.objects.update(attempt_time=F("attempt_time") - timedelta(seconds=seconds))

    lock_out(with_password(world.teacher).username)
    wait(300)
    assert try_signing_in("teacher")[1].status_code == 429
    wait(301)
    assert is_inside(try_signing_in("teacher")[0])


def test_behind_a_proxy_a_lock_holds_for_the_visitors_own_address(world, settings):
    settings.PUBLIC_URL = "https://testserver"
    lock_out(with_password(world.teacher).username, HTTP_X_FORWARDED_FOR="192.0.2.1")
    assert (
        try_signing_in("teacher", HTTP_X_FORWARDED_FOR="192.0.2.2, 192.0.2.1")[1].status_code == 429
    )
    assert is_inside(try_signing_in("teacher", HTTP_X_FORWARDED_FOR="192.0.2.2")[0])


def test_a_visitor_who_is_no_proxy_cannot_claim_another_address(world, settings):
    settings.PUBLIC_URL = "https://testserver"
    lock_out(with_password(world.teacher).username, REMOTE_ADDR="192.0.2.1")
    assert (
        try_signing_in("teacher", REMOTE_ADDR="192.0.2.1", HTTP_X_FORWARDED_FOR="192.0.2.2")[
            1
        ].status_code
        == 429
    )


def test_guessing_the_current_password_at_an_open_screen_is_locked_too(world):
    client = signed_in(with_password(world.teacher))
    answers = [
        client.post("/password/", {"current": "wrong", "password": PASSWORD}) for _ in range(6)
    ]
    assert answers[-1].status_code == 429
    assert "other than the one you have now" not in answers[0].text


def test_sign_ins_are_audited_but_not_unknown_names_or_tries_against_a_lock(world):
    try_signing_in(with_password(world.teacher).username)
    try_signing_in("a password typed in the wrong box", "x")
    lock_out("teacher")
    lock_out("teacher")
    events = [
        (e.action, e.user, e.school, e.detail["en"]) for e in AuditEvent.objects.order_by("pk")
    ]
    about = (world.teacher, world.school, "From 127.0.0.1")
    assert events == [("sign_in", *about), *[("sign_in_failed", *about)] * 6]


def test_signing_in_again_gives_a_new_session(world):
    client, _ = try_signing_in(with_password(world.teacher).username)
    before = client.session.session_key
    client.post("/login/", {"username": "teacher", "password": PASSWORD})
    assert is_inside(client)
    assert client.session.session_key != before


def test_a_new_password_ends_every_other_session(world):
    here, there = signed_in(with_password(world.teacher)), signed_in(world.teacher)
    here.post(
        "/password/",
        {"current": PASSWORD, "password": "the short cut", "password_again": "the short cut"},
    )
    assert is_inside(here)
    assert not is_inside(there)


@pytest.mark.parametrize(
    ("password", "accepted"),
    [
        ("Matkhau@123", False),
        ("ĐặngThùyAn2009", False),
        ("thptmot2027", False),
        ("an yeu meo mun", True),
    ],
)
def test_a_password_made_only_of_names_and_everyday_words_is_refused(world, password, accepted):
    world.student_user.full_name = world.student.full_name
    client = signed_in(with_password(world.student_user))
    answer = client.post(
        "/password/", {"current": PASSWORD, "password": password, "password_again": password}
    )
    assert ("Add a word other than" not in answer.text) == accepted == (answer.status_code == 302)


def test_a_session_in_use_goes_on_and_an_idle_one_ends(world, wait):
    busy, idle = signed_in(world.teacher), signed_in(world.teacher)
    for _ in range(2):
        wait(20 * 60)
        assert is_inside(busy)
    idle.cookies["sessionid-seen"] = busy.cookies["sessionid-seen"].value
    assert "you were signed out" in idle.get("/password/", follow=True).text


def test_a_progress_bar_does_not_keep_a_session_alive(world, wait):
    client, job = signed_in(world.admin), Job.objects.create(school=world.school, kind="test")
    wait(20 * 60)
    assert client.get(f"/jobs/{job.pk}/").status_code == 200
    wait(20 * 60)
    assert not is_inside(client)


def test_even_a_busy_session_ends_after_twelve_hours(world, wait, settings):
    settings.SESSION_IDLE_SECONDS = 24 * 3600
    client = signed_in(world.admin)
    wait(11 * 3600)
    client.post("/settings/", {"name": "A message renews Django's own expiry"})
    assert is_inside(client)
    wait(2 * 3600)
    assert not is_inside(client)


def test_the_console_lets_a_locked_out_admin_back_in(world):
    old_session = signed_in(with_password(world.admin))
    lock_out("admin")
    client, _ = try_signing_in("admin", printed_by("unlock", "Admin"))
    assert client.get("/").url == "/password/"
    assert not is_inside(old_session)


def test_the_console_names_the_admins_for_someone_who_forgot_the_username(world):
    with pytest.raises(CommandError, match="admin, operator, other-admin"):
        printed_by("unlock", "nobody")


def test_the_console_adds_an_operator_who_belongs_to_no_school(world):
    assert is_inside(try_signing_in("so.gd", printed_by("add_operator", "So.GD"))[0])
    assert User.objects.filter(username="so.gd", role="operator", school=None).exists()
    for refused in ("so.gd", "có dấu"):
        with pytest.raises(CommandError):
            printed_by("add_operator", refused)

"""What was closed after a backup stays closed when the admin goes back to it."""

from importlib import import_module

import pytest
from django.apps import apps
from django.urls import reverse
from django_otp.plugins.otp_totp.models import TOTPDevice

from predictions.privacy.models import Consent, Trace
from students.accounts import second_factor
from students.accounts.models import RecoveryCode
from students.accounts.passwords import hash_random_password
from students.core import audit
from students.models import AuditEvent, Student, User
from students.operations.backups import storage
from tests.accounts.helpers import PASSWORD, is_inside, lock_out, try_signing_in, with_password
from tests.conftest import make_user, signed_in
from tests.counseling.helpers import add_student
from tests.operations.carrying import confirm, go_back, upload
from tests.privacy.test_erasing import tables_that_mention


@pytest.fixture(params=["on its own", "shared"])
def world(world, request):
    if request.param == "on its own":
        world.other_school.delete()
        world.operator.delete()
    return world


def backup(world):
    return storage.keep(storage.BackupReason.MANUAL, world.school.pk)


def erase(world, student):
    signed_in(world.admin).post(
        f"/students/{student.pk}/rights/erase/", {"typed": student.full_name}
    )


def refuse(world, student):
    answer = {"agreed": "no", "given_by": "guardian", "evidence": "Phiếu 05/09"}
    signed_in(world.counselor).post(f"/students/{student.pk}/rights/", answer)


def as_if_erased_with_0_2_0():
    Trace.objects.all().delete()
    import_module("predictions.privacy.migrations.0004_earlier_erasures").trace_logged_erasures(
        apps, None
    )


def names():
    return sorted(Student.objects.values_list("full_name", flat=True))


def test_an_erased_student_stays_erased_however_often_one_goes_back(world):
    path = backup(world)
    erase(world, world.student)
    for _ in range(2):
        assert "Students who stay erased: 1." in go_back(world.admin, path).text
        assert tables_that_mention("Thùy An") == set()
    assert names() == ["Lê Văn Bình"]
    assert not User.objects.filter(username="student").exists()


def test_an_erasure_finds_a_student_whose_name_was_corrected_since(world):
    student = add_student(world, "Vu Nan")
    path = backup(world)
    student.full_name = "Vũ Nam"
    student.save()
    erase(world, student)
    go_back(world.admin, path)
    assert names() == ["Lê Văn Bình", "Đặng Thùy An"]


def test_a_namesake_with_the_same_birthday_is_not_erased_in_their_place(world):
    erased, namesake = (add_student(world, "Vũ Nam", birth_date="2009-05-01") for _ in range(2))
    path = backup(world)
    erase(world, erased)
    go_back(world.admin, path)
    assert list(Student.objects.filter(full_name="Vũ Nam")) == [namesake]


@pytest.mark.parametrize(("request_", "left"), [(erase, []), (refuse, [True, True])])
def test_a_request_reaches_both_records_of_a_student_that_were_merged_since(world, request_, left):
    kept, other = (
        add_student(world, "Vũ Nam", school_code="0003"),
        add_student(world, "Vũ Nam", "11A1"),
    )
    path = backup(world)
    signed_in(world.admin).post(
        reverse("grades:merge", args=[kept.pk, other.pk]), {"accept_losses": "on"}
    )
    request_(world, kept)
    go_back(world.admin, path)
    assert [student.opted_out for student in Student.objects.filter(full_name="Vũ Nam")] == left


def test_a_purged_cohort_stays_purged(world):
    merged_away, _purged = (
        add_student(world, name, exam_year=2020) for name in ("Vũ Nam", "Hồ Lan")
    )
    path = backup(world)
    merged_away.delete()
    signed_in(world.admin).post("/settings/cohorts/2020/", {"typed": "2020"})
    assert "Students who stay erased: 2." in go_back(world.admin, path).text
    assert not Student.objects.filter(exam_year=2020).exists()


def test_erasures_made_with_0_2_0_are_repeated_and_spare_a_record_that_was_merged(world):
    kept, other = (
        add_student(world, "Vũ Nam", school_code="0003"),
        add_student(world, "Vũ Nam", "11A1"),
    )
    add_student(world, "Hồ Lan", exam_year=2020)
    path = backup(world)
    signed_in(world.admin).post(
        reverse("grades:merge", args=[kept.pk, other.pk]), {"accept_losses": "on"}
    )
    signed_in(world.admin).post("/settings/cohorts/2020/", {"typed": "2020"})
    erase(world, world.student)
    as_if_erased_with_0_2_0()
    for _ in range(2):
        assert "Students who stay erased: 2." in go_back(world.admin, path).text
        assert names() == ["Lê Văn Bình", "Vũ Nam", "Vũ Nam"]


def test_an_erasure_made_with_0_2_0_is_reported_if_it_could_be_either_of_two_students(world):
    path = backup(world)
    erase(world, world.student)
    world.classmate.delete()
    as_if_erased_with_0_2_0()
    assert "left no trace of whose they were: 1." in go_back(world.admin, path).text
    assert names() == ["Lê Văn Bình", "Đặng Thùy An"]


def test_other_deletions_are_not_reported_as_erasures_and_those_who_return_are_listed(world):
    path, gone = backup(world), world.classmate.pk
    # As deleting an admitted list does.
    audit.record(world.school, world.admissions, audit.Action.ERASE)
    world.classmate.delete()
    page = go_back(world.admin, path).text
    assert "erased" not in page
    assert "Students who came back with the backup: 1." in page
    assert AuditEvent.objects.get(action="backup", student__isnull=False).student_id == gone


def test_a_guardians_refusal_stays_with_its_evidence_and_the_student_cannot_lift_it(world):
    path = backup(world)
    refuse(world, world.student)
    assert "Opt-outs that were kept: 1." in go_back(world.admin, path).text
    signed_in(world.student_user).post(f"/students/{world.student.pk}/rights/", {"agreed": "yes"})
    assert list(Student.objects.filter(opted_out=True)) == [world.student]
    assert Consent.objects.values_list("evidence", "recorded_by").get() == (
        "Phiếu 05/09",
        world.counselor.pk,
    )


def test_the_refusal_of_a_student_who_is_newer_than_the_backup_is_remembered_and_erases_nobody(
    world,
):
    path, newcomer = backup(world), add_student(world, "Vũ Nam", school_code="0003")
    refuse(world, newcomer)
    go_back(world.admin, path)
    assert world.school.traces.get().refused_by == "guardian"
    go_back(world.admin, storage.listing()[0].path)
    assert list(Student.objects.filter(opted_out=True)) == [newcomer]


def test_a_hold_stays(world):
    Student.objects.update(released=True)
    path = backup(world)
    signed_in(world.counselor).post(f"/students/{world.student.pk}/release/")
    assert "Students who stay held back: 1." in go_back(world.admin, path).text
    assert list(Student.objects.filter(released=True)) == [world.classmate]
    assert world.student.holds.exists()


def test_a_class_that_was_hidden_again_stays_hidden(world):
    elsewhere = add_student(world, "Vũ Nam", "12A2")
    Student.objects.update(released=True)
    path = backup(world)
    signed_in(world.counselor).post(
        "/overview/release/?year=2027", {"classes": ["12A2"], "withhold": ""}
    )
    for _ in range(2):
        assert "stay hidden until they are released again: 1." in go_back(world.admin, path).text
        assert list(Student.objects.filter(released=False)) == [elsewhere]


def test_taking_a_restore_back_shows_a_class_that_was_released_after_the_backup(world):
    Student.objects.update(released=False)
    path = backup(world)
    signed_in(world.counselor).post("/overview/release/?year=2027", {"classes": ["12A1"]})
    go_back(world.admin, path)
    go_back(world.admin, storage.listing()[0].path)
    assert not Student.objects.filter(released=False).exists()


def test_an_account_that_was_renamed_does_not_get_its_old_way_in_back(world):
    former, handed_on = (
        with_password(make_user(name, "counselor", world.school)) for name in ("former", "lan")
    )
    path = backup(world)
    User.objects.filter(pk=former.pk).update(username="former.left", is_active=False)
    handed_on.username = "minh"
    handed_on.set_password("the successor's own")
    handed_on.save()
    go_back(world.admin, path)
    assert not is_inside(try_signing_in("former")[0])
    assert not is_inside(try_signing_in("lan")[0])
    assert is_inside(try_signing_in("minh", "the successor's own")[0])


def test_an_account_that_was_switched_off_stays_off(world):
    former = with_password(make_user("former", "admin", world.school))
    path = backup(world)
    User.objects.filter(pk=former.pk).update(is_active=False)
    assert "Accounts that stay switched off: 1." in go_back(world.admin, path).text
    assert not is_inside(try_signing_in("former")[0])


def test_a_successor_who_restores_is_not_left_with_no_admin(world):
    path = backup(world)
    User.objects.filter(pk=world.admin.pk).update(is_active=False)
    assert "today's password" in go_back(make_user("successor", "admin", world.school), path).text
    assert is_inside(try_signing_in("successor")[0])
    assert not User.objects.get(username="admin").is_active


def test_a_spent_recovery_code_stays_spent(world):
    second_factor.new_device(with_password(world.counselor), key=None).save()
    for code in ("spent", "unspent"):
        RecoveryCode.objects.create(user=world.counselor, hashed=hash_random_password(code))

    def gets_in(code):
        TOTPDevice.objects.update(throttling_failure_count=0)
        client = try_signing_in("counselor")[0]
        client.post(reverse("accounts:code"), {"code": code})
        return is_inside(client)

    path = backup(world)
    assert gets_in("spent")
    go_back(world.admin, path)
    assert not gets_in("spent")
    assert gets_in("unspent")


def test_others_cannot_lock_out_the_browser_of_the_admin_who_has_just_restored(world):
    path = backup(world)
    browser = try_signing_in(with_password(world.admin).username)[0]
    lock_out("admin")
    confirm(browser.get(f"/settings/backups/{path.name}/restore/"))
    browser.post("/logout/")
    assert not is_inside(browser)
    browser.post("/login/", {"username": "admin", "password": PASSWORD})
    assert is_inside(browser)


def test_an_old_password_role_phone_or_class_does_not_come_back(world):
    second_factor.new_device(with_password(world.counselor), key=None).save()
    path = backup(world)
    world.counselor.set_password("the old one was overheard")
    world.counselor.role = "admissions"
    world.counselor.save()
    second_factor.turn_off(world.counselor, world.admin)
    world.teacher.homerooms.all().delete()
    go_back(world.admin, path)
    assert not is_inside(try_signing_in("counselor")[0])
    assert is_inside(try_signing_in("counselor", "the old one was overheard")[0])
    assert User.objects.get(username="counselor").role == "admissions"
    assert signed_in(world.teacher).get(f"/students/{world.student.pk}/").status_code == 404


@pytest.mark.parametrize("world", ["on its own"], indirect=True)
def test_all_this_holds_after_the_secret_key_was_replaced(world, settings):
    content = backup(world).read_bytes()
    settings.SECRET_KEY = "a new key, as after a move to another computer"
    erase(world, world.student)
    refuse(world, world.classmate)
    User.objects.filter(pk=world.teacher.pk).update(is_active=False)
    confirm(upload(world.admin, content))
    assert Student.objects.values_list("full_name", "opted_out").get() == ("Lê Văn Bình", True)
    assert not User.objects.get(username="teacher").is_active

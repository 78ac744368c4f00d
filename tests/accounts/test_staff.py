from students.access import visible_students
from students.models import Role, User
from tests.conftest import signed_in

TEACHER = {"full_name": "Cô Lan", "username": "Lan", "role": "teacher", "is_active": "on", "homerooms": ["2027/12A1"]}


def test_a_new_teacher_gets_a_slip_and_sees_their_class(world):
    [slip] = signed_in(world.admin).post("/settings/staff/new/", TEACHER).context["slips"]
    teacher = User.objects.get(username="lan")
    assert teacher.check_password(slip.password)
    assert set(visible_students(teacher)) == {world.student, world.classmate}


def test_a_graduated_class_is_offered_only_to_the_teacher_who_still_has_it(world):
    world.school.students.create(exam_year=2020, class_name="12C", full_name="Vũ Nam")
    world.teacher.homerooms.create(exam_year=2020, class_name="12C")
    admin = signed_in(world.admin)
    new = admin.get("/settings/staff/new/").text
    assert "2027/12A1" in new and "2020/12C" not in new
    assert "2020/12C" in admin.get(f"/settings/staff/{world.teacher.pk}/").text


def test_an_admin_cannot_make_an_operator(world):
    response = signed_in(world.admin).post("/settings/staff/new/", TEACHER | {"role": "operator"})
    assert "role" in response.context["form"].errors


def test_a_taken_username_is_refused_in_any_letter_case(world):
    response = signed_in(world.admin).post("/settings/staff/new/", TEACHER | {"username": "ADMIN"})
    assert "This username is taken." in response.text


def test_an_admin_cannot_demote_or_switch_off_their_own_account(world):
    signed_in(world.admin).post(f"/settings/staff/{world.admin.pk}/", TEACHER | {"is_active": ""})
    world.admin.refresh_from_db()
    assert (world.admin.full_name, world.admin.role, world.admin.is_active) == ("Cô Lan", Role.ADMIN, True)


def test_switching_an_account_off_ends_its_session(world):
    client = signed_in(world.teacher)
    signed_in(world.admin).post(f"/settings/staff/{world.teacher.pk}/", TEACHER | {"is_active": ""})
    assert client.get("/logins/").url.startswith("/login/")

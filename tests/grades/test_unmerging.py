import pytest
from django.urls import reverse
from django.utils import timezone

from predictions.admissions.models import Wish
from predictions.privacy import consent, erasure
from predictions.situation.models import Hold
from students.grades import merging
from students.models import Role, User
from tests.conftest import make_user, signed_in
from tests.grades.files import AN, OTHERS, everything, load, marks, maths, pupil
from tests.grades.test_merging import merge, split, two_records
from tests.grades.test_privacy import kept_by_importing
from tests.grades.test_repeating import career
from tests.uploads.helpers import undo

NO = consent.ConsentDecision(False, "guardian")


def unmerge(user, kept):
    step = kept.steps.filter(kind="merge").order_by("pk").last()
    data = {"merge": step.pk if step else 1}
    return signed_in(user).post(reverse("grades:unmerge", args=[kept.pk]), data, follow=True).text


def belongings(school):
    return [
        everything(school),
        list(Wish.objects.order_by("pk").values()),
        list(User.objects.filter(role=Role.STUDENT, school=school).order_by("pk").values()),
        list(school.students.order_by("pk").values_list("notes__text", "targets__score")),
    ]


def test_an_undo_gives_each_record_back_all_that_it_had(school, admin):
    load(school, marks([pupil(AN, 5, code="1"), pupil(AN, 9, code="2", born="13/02/2009")]))
    kept, other = school.students.order_by("pk")
    for number, student in enumerate((kept, other)):
        make_user(
            f"an{number}",
            Role.STUDENT,
            school,
            student=student,
            last_login=timezone.now().replace(microsecond=0),
        )
        student.notes.create(text=f"Note {number}")
        student.targets.create(paper="math", score=number)
        for rank, key in enumerate([f"own{number}", "shared"], 1):
            Wish.objects.create(school=school, student=student, rank=rank, programme_key=key)
    school.students.filter(pk=other.pk).update(released=True)
    school.users.filter(role=Role.STUDENT).update(full_name=AN)
    before = belongings(school)
    assert "You can undo this" in merge(admin, kept, other, accept_losses="on")
    assert "Undo the merge" in signed_in(admin).get(reverse("grades:identity", args=[kept.pk])).text
    assert "The merge was undone" in unmerge(admin, kept)
    assert belongings(school) == before
    assert "no longer be undone" in unmerge(admin, kept)


def test_an_undo_returns_a_repeaters_first_attempt(school, admin):
    load(school, *career())
    before = everything(school)
    kept, other = school.students.order_by("pk")
    merge(admin, kept, other, accept_losses="on")
    unmerge(admin, kept)
    assert everything(school) == before


def test_rows_imported_since_go_to_the_record_that_they_name(school, admin):
    load(school, marks([pupil(AN, 5, code="1"), pupil(AN, 9, code="2")]))
    kept, other = school.students.order_by("pk")
    merge(admin, kept, other, accept_losses="on")
    load(school, marks([pupil(AN, 9.1, code="2")], period="term2"))
    unmerge(admin, kept)
    assert maths(school) == [[5], [9, 9.1]]
    undo(admin, school.uploads.latest("pk"))
    assert maths(school) == [[5], [9]]


def test_two_merges_are_undone_one_by_one(school, admin):
    load(school, marks([pupil(name, 5 + n) for n, name in enumerate(OTHERS[:3])]))
    before, (first, second, third) = everything(school), school.students.order_by("pk")
    merge(admin, second, third, accept_losses="on")
    merge(admin, first, second, accept_losses="on")
    unmerge(admin, first)
    unmerge(admin, second)
    assert everything(school) == before


@pytest.mark.parametrize("whose", [0, 1])
def test_an_earlier_refusal_and_hold_stay_with_their_record(school, admin, whose):
    _, *records = two_records(school)
    consent.decide(records[whose], NO, admin)
    Hold.objects.create(student=records[whose])
    merge(admin, *records)
    unmerge(admin, records[0])
    student = school.students.get(pk=records[whose].pk)
    assert consent.refused_by(student) == "guardian"
    assert student.holds.exists()


def test_a_refusal_and_a_hold_made_since_go_to_both(school, admin):
    _, kept, other = two_records(school)
    merge(admin, kept, other)
    consent.decide(kept, NO, admin)
    Hold.objects.create(student=kept)
    unmerge(admin, kept)
    assert [consent.refused_by(student) for student in school.students.all()] == ["guardian"] * 2
    assert all(student.holds.exists() for student in school.students.all())


def test_a_login_whose_name_was_taken_since_stays_lost(school, admin):
    _, kept, other = two_records(school)
    for name, student in (("first", kept), ("second", other)):
        make_user(name, Role.STUDENT, school, student=student)
    merge(admin, kept, other, accept_losses="on")
    make_user("second", Role.TEACHER, school)
    unmerge(admin, kept)
    assert list(school.students.order_by("pk").values_list("user__username", flat=True)) == [
        "first",
        None,
    ]


def test_a_split_ends_the_chance_to_undo_a_merge(school, admin):
    _, kept, other = two_records(school)
    merge(admin, kept, other)
    split(admin, kept, "12/term1/0")
    assert "no longer be undone" in unmerge(admin, kept)


def test_imports_are_undone_whole_after_a_merge_and_a_split(school, admin):
    load(school, marks([pupil(AN, 5, code="1"), pupil(AN, 7, code="2")]))
    kept, other = school.students.order_by("pk")
    load(school, marks([pupil(AN, 6, code="1")], period="term2"))
    merging.merge(admin, kept, other, accept_losses=True)
    load(school, marks([pupil(AN, 7, code="2", chemistry=9)]))  # the 7 lost in the merge stays lost
    split(admin, kept, "12/term1/0")
    assert maths(school) == [[5], [6]]
    for upload in school.uploads.order_by("pk"):
        undo(admin, upload)
    assert everything(school) == ([], [], [])


def test_an_erasure_takes_what_a_merge_kept_for_its_undo(school, admin):
    _, kept, other = two_records(school)
    merge(admin, kept, other)
    assert OTHERS[0] in kept_by_importing()
    erasure.erase_student(kept, admin)
    assert OTHERS[0] not in kept_by_importing()

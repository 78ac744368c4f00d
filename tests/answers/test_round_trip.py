"""From the questions on the page, through an upload and settling, to the student's records."""

import re
from html import unescape
from io import BytesIO
from itertools import permutations

import pytest
from django.urls import reverse
from openpyxl import load_workbook

from predictions.admissions import services
from predictions.admissions.models import Profile, Wish
from predictions.answers import questions
from predictions.answers.models import Answer, Response
from predictions.answers.settling import waiting_for
from predictions.catalogue.store import catalogue_for
from predictions.demo.form_export import form_export
from predictions.demo.invented import invent_cohort
from predictions.demo.school import MID_GRADE_12, store_cohort
from predictions.privacy import erasure
from predictions.privacy.data_export import own_data_workbook
from predictions.situation.situations import situation_of
from students.grades import merging
from students.models import Student
from students.tables.writing import csv_text
from students.uploads import flow
from tests.answers.exports import AN, BINH, everything, load, preview, response, wishes_of
from tests.answers.routes import waiting_response
from tests.conftest import signed_in
from tests.operations.test_backups import backup, command
from tests.uploads.helpers import answer, commit, counts_of, page_of, send, undo

IT1, IT2, LAW = "CNTT: Khoa học Máy tính", "CNTT: Kỹ thuật Máy tính", "Luật"
HANOI_LAW = "luật ĐH Luật Hà Nội"
NOTHING = ([], [], [], [])


def add_by_hand(world, text):
    catalogue = catalogue_for(world.school.pk, 2027)
    programme = catalogue.match(text).candidates[0]
    services.add_wish(world.student, world.student_user, programme, catalogue)


class SettlePage:
    """The first response that waits, as a person sees it."""

    def __init__(self, user, query=""):
        self.client = signed_in(user)
        self.address = reverse("answers:settle", args=[waiting_for(user)[0].pk]) + query
        self.text = unescape(self.client.get(self.address).text)

    def save(self, *labels, search=""):
        """Ticks the first option whose label begins with each of these."""
        data = dict(re.findall(r'name="(version)" value="(\w+)"', self.text))
        for label in labels:
            option = rf'name="(\w+)" value="(\w+)"[^>]*>\s*{re.escape(label)}'
            data.update([re.search(option, self.text).groups()])
        if search:
            data[re.search(r'name="(search\w+)"', self.text)[1]] = search
        return self.client.post(self.address, data, follow=True).text


def test_the_questions_on_the_page_make_a_form_whose_answers_are_all_stored(world):
    page = unescape(signed_in(world.teacher).get(reverse("answers:questions")).text)
    asked = re.findall(r'lang="vi"><b>(.*?)</b>', page)
    given = ["dang thuy an", "12a1", "2009-02-13", "em không nhớ", "Học đại học"]
    given += [f"BKA - IT1\n{HANOI_LAW}\nbka it1", "Vật lí;Hóa học", "850", "", "chưa thi", "6,5"]
    grid = [f"{asked[11]} [{row}]" for row in re.findall(r"ST\d+\. [^<]+", page)]
    headers = ["Dấu thời gian", *asked[:11], *grid]
    row = ["2026/10/16 9:50:18 CH GMT+7", *given, "Thích", *["Không thích"] * 17]
    draft = send(world.teacher, "answers", {"form.csv": csv_text(headers, [row]).encode()})
    assert draft.preview["problems"] == []
    assert f"1. {IT1}, " in page_of(world.teacher, draft)
    assert everything(world.student) == NOTHING

    upload = commit(world.teacher, draft)
    wishes, electives, [profile], _ = everything(world.student)
    assert wishes == [IT1, LAW]
    assert electives == ["physics", "chemistry"]
    assert profile["credentials"] == {"vact": 850, "ielts": 6.5}
    assert profile["intention"] == "university"
    assert profile["answers"] == dict.fromkeys(questions.ACTIVITY_CODES.values(), 0) | {"R0": 2}
    own_page = reverse("admissions:wishes", args=[world.student.pk])
    assert IT1 in signed_in(world.student_user).get(own_page).text

    undo(world.teacher, upload)
    assert everything(world.student) == NOTHING
    assert not Response.objects.exists()


def test_the_latest_answer_counts_in_any_order_and_a_skipped_question_changes_nothing(world):
    later = response(20, "ĐẶNG THUỲ AN", wishes="BKA IT2")
    load(world.counselor, later, response(3, wishes="BKA IT1", ielts="6"))
    load(world.counselor, response(10, wishes=HANOI_LAW))
    assert wishes_of(world.student) == [IT2]
    assert world.student.advice_profile.credentials == {"ielts": 6}
    assert not waiting_for(world.counselor)


def test_an_export_that_is_uploaded_again_changes_nothing(world):
    rows = [response(wishes="BKA IT1"), response(name="Ai Đó", plan="Đi làm")]
    load(world.counselor, *rows)
    add_by_hand(world, "BKA IT2")
    again = preview(world.counselor, *rows)
    assert again.digest == ""
    assert counts_of(again)["Responses already stored"] == 2


@pytest.mark.parametrize("order", list(permutations(range(3))))
def test_undos_in_any_order_leave_what_the_other_uploads_say(world, order):
    first = response(1, wishes="BKA IT1", electives="Lý, Hóa", ielts="5", plan="Đi làm")
    second = response(2, wishes="BKA IT2", electives="Sử, Địa", ielts="6", plan="Học nghề")
    third = response(3, wishes=HANOI_LAW, electives="Tin, Sinh", ielts="7", plan="Học cao đẳng")
    uploads = [load(world.counselor, *rows) for rows in ([first], [first, third], [second])]
    # What each upload alone would store, the latest answer first.
    expected = {
        1: ([LAW], {"informatics", "biology"}, {"ielts": 7}, "college"),
        2: ([IT2], {"history", "geography"}, {"ielts": 6}, "trade"),
        0: ([IT1], {"physics", "chemistry"}, {"ielts": 5}, "work"),
    }
    for number in order:
        wishes, electives, [profile], _ = everything(world.student)
        stored = wishes, set(electives), profile["credentials"], profile["intention"]
        assert stored == next(iter(expected.values()))
        undo(world.counselor, uploads[number])
        del expected[number]
    assert everything(world.student) == NOTHING


@pytest.mark.parametrize(
    ("choice", "wishes"), [("Keep what is stored", [IT1, IT2]), ("Use the form's answer", [LAW])]
)
def test_a_list_that_the_student_edited_waits_for_a_person(world, choice, wishes):
    load(world.counselor, response(1, wishes="BKA IT1"))
    add_by_hand(world, "BKA IT2")
    draft = preview(world.counselor, response(2, wishes=HANOI_LAW))
    assert "something else was entered here" in page_of(world.counselor, draft)
    upload = commit(world.counselor, draft)
    assert wishes_of(world.student) == [IT1, IT2]
    SettlePage(world.counselor).save(choice)
    assert wishes_of(world.student) == wishes
    assert not waiting_for(world.counselor)
    undo(world.counselor, upload)
    assert wishes_of(world.student) == [IT1, IT2]


def test_a_list_that_the_student_emptied_is_not_refilled(world):
    load(world.counselor, response(1, wishes="BKA IT1"))
    services.remove_wish(world.student, world.student_user, Wish.objects.get().pk)
    load(world.counselor, response(2, wishes="BKA IT2"))
    assert wishes_of(world.student) == []
    assert waiting_for(world.counselor).count() == 1


def test_an_undo_leaves_later_edits_and_says_so(world):
    upload = load(world.counselor, response(wishes="BKA IT1"))
    add_by_hand(world, "BKA IT2")
    assert "later edits: 1" in page_of(world.counselor, undo(world.counselor, upload))
    assert wishes_of(world.student) == [IT1, IT2]


def test_an_edit_between_the_preview_and_saving_stops_the_save(world):
    draft = preview(world.counselor, response(wishes="BKA IT1"))
    add_by_hand(world, "BKA IT2")
    assert commit(world.counselor, draft).is_draft
    assert wishes_of(world.student) == [IT2]


def test_an_edit_while_the_settling_page_is_open_is_not_overwritten(world):
    load(world.counselor, response(wishes="CNTT bách khoa HN"))
    page = SettlePage(world.counselor)
    add_by_hand(world, HANOI_LAW)
    assert "Nothing was saved" in page.save(IT1)
    assert wishes_of(world.student) == [LAW]


def test_a_doubtful_programme_keeps_its_place_until_a_person_chooses(world):
    load(world.teacher, response(wishes=f"CNTT bách khoa HN\n{HANOI_LAW}", plan="Học đại học"))
    assert wishes_of(world.student) == []
    assert Profile.objects.get().intention == "university"
    assert "Choose one, or search below." in SettlePage(world.teacher).save()
    SettlePage(world.teacher).save(IT2)
    assert wishes_of(world.student) == [IT2, LAW]


def test_a_programme_may_be_searched_for_in_other_words_or_dropped(world):
    load(world.teacher, response(wishes="xyzzy"), response(name=BINH, wishes="xyzzy\nBKA IT2"))
    assert "still needs a choice" in SettlePage(world.teacher).save(search="CNTT bách khoa HN")
    SettlePage(world.teacher).save(search="BKA IT1")
    SettlePage(world.teacher).save("None of these")
    assert wishes_of(world.student) == [IT1]
    assert wishes_of(world.classmate) == [IT2]


def test_answering_again_ends_the_wait_until_that_answer_is_undone(world):
    load(world.counselor, response(1, wishes="CNTT bách khoa HN"))
    upload = load(world.counselor, response(2, wishes="BKA IT1"))
    assert not waiting_for(world.counselor)
    undo(world.counselor, upload)
    assert waiting_for(world.counselor).count() == 1


@pytest.mark.parametrize(
    "sender", [{"name": "Đặng Thùy Anh"}, {"name": "Thùy An"}, {"room": "12A7"}, {"code": "0002"}]
)
def test_a_doubtful_sender_waits_and_is_settled_with_one_choice(world, sender):
    upload = load(world.counselor, response(wishes="BKA IT1") | sender)
    assert not Wish.objects.exists()
    SettlePage(world.counselor).save(AN)
    assert wishes_of(world.student) == [IT1]
    undo(world.counselor, upload)
    assert not Wish.objects.exists()


def test_namesakes_of_one_class_are_told_apart_only_by_birth_date_or_code(world):
    twin = Student.objects.create(
        school=world.school,
        exam_year=2027,
        class_name="12A1",
        full_name=AN,
        birth_date="2009-02-13",
    )
    rows = [response(wishes="BKA IT1", born="13/2/2009"), response(wishes="BKA IT2", code="1")]
    load(world.counselor, *rows, response(2, wishes=HANOI_LAW))
    assert wishes_of(twin) == [IT1]
    assert wishes_of(world.student) == [IT2]
    assert waiting_for(world.counselor).get().student is None


def test_a_response_that_was_left_out_is_blanked_and_not_asked_about_again(world):
    load(world.counselor, joke := response(name="Siêu Nhân", plan="Đi làm"))
    SettlePage(world.counselor).save("Nobody's")
    assert "Siêu" not in str(list(Response.objects.values()))
    assert preview(world.counselor, joke).digest == ""


def test_a_teacher_reaches_only_their_own_class_and_uploads(world):
    rows = [response(wishes="BKA IT1"), response(name="Thùy An", wishes="BKA IT2")]
    load(world.other_teacher, *rows)
    assert not Wish.objects.exists()
    assert AN not in SettlePage(world.other_teacher, "?q=an").text
    assert not waiting_for(world.teacher)
    address = reverse("answers:settle", args=[Response.objects.get().pk])
    assert signed_in(world.teacher).get(address).status_code == 404


def test_an_unreadable_answer_is_named_and_the_others_are_stored(world):
    draft = preview(world.counselor, response(wishes="BKA IT1", ielts="65", plan="Lấy chồng"))
    page = page_of(world.counselor, draft)
    assert "IELTS gives no score of 65" in page
    assert "“Lấy chồng” is not understood" in page
    commit(world.counselor, draft)
    assert everything(world.student) == ([IT1], [], [], [])


def test_where_students_enrolled_is_recorded_and_undone(world):
    enrolled = response(now="Học đại học", enrolled="BKA IT1")
    unlisted = response(name=BINH, now="Học đại học", enrolled="Xyzzy")
    draft = answer(
        world.counselor, preview(world.counselor, enrolled, unlisted), {"exam_year": 2027}
    )
    upload = commit(world.counselor, draft)
    SettlePage(world.counselor).save("None of these")
    assert everything(world.student)[3] == [
        {"status": "enrolled", "place": "", "programme_name": IT1}
    ]
    assert world.classmate.outcome.destination == "Xyzzy"
    undo(world.counselor, upload)
    assert everything(world.classmate) == NOTHING


def test_a_students_own_copy_gives_each_question_and_what_they_typed(world):
    load(world.counselor, response(wishes="BKA IT1\nMarketing NEU", plan="Học đại học"))
    copy = load_workbook(BytesIO(own_data_workbook(situation_of(world.student))))
    values = [value for kind, _, value in copy["Other data"].values if kind == "Form answers"]
    assert values[1:] == [
        "Wish list: 1. BKA IT1; 2. Marketing NEU",
        "Plan after school: Học đại học",
    ]


def test_an_erasure_takes_stored_and_waiting_responses_and_the_next_export_brings_none(world):
    rows = [response(wishes="BKA IT1"), response(2, room="12A7", plan="Đi làm")]
    load(world.counselor, *rows, response(name="Ai Đó", plan="Đi làm"))
    assert world.student.form_responses.get().typed["wishes"] == ["BKA IT1"]
    erasure.erase_student(world.student, world.admin)
    assert [each.sender["full_name"] for each in Response.objects.all()] == ["Ai Đó"]
    assert not Answer.objects.exists()
    assert preview(world.counselor, *rows).digest == ""
    erasure.purge_cohort(world.school, 2027, world.admin)
    assert not Response.objects.exists()


def test_a_merge_carries_responses_over_so_that_they_can_still_be_undone(world):
    upload = load(world.counselor, response(name=BINH, wishes="BKA IT1"))
    merging.merge(world.admin, world.student, world.classmate, accept_losses=True)
    assert wishes_of(world.student) == [IT1]
    undo(world.counselor, upload)
    assert wishes_of(world.student) == []


def test_an_erased_students_row_does_not_pass_to_a_namesake(world):
    twin = Student.objects.create(
        school=world.school, exam_year=2027, class_name="12A1", full_name=AN
    )
    erasure.erase_student(world.student, world.admin)
    load(world.counselor, response(wishes="BKA IT1"))
    assert wishes_of(twin) == []


def test_a_schools_backup_brings_back_what_waits_and_the_means_to_undo(world, settings, tmp_path):
    settings.BACKUP_DIR = tmp_path
    rows = [response(wishes="BKA IT1"), response(name=BINH, wishes="CNTT bách khoa HN")]
    upload = load(world.counselor, *rows)
    path = backup(world.school)
    undo(world.counselor, upload)
    command("restore", path, "--school", world.school.name)
    assert wishes_of(world.student) == [IT1]
    assert waiting_for(world.counselor).get().student == world.classmate
    world.counselor.refresh_from_db()
    undo(world.counselor, upload)
    assert wishes_of(world.student) == []


def test_a_wish_in_doubt_is_listed_as_it_was_typed(world):
    draft = preview(world.teacher, response(wishes="CNTT bách khoa HN\nBKA IT2"))
    assert f"1. “CNTT bách khoa HN” (?); 2. {IT2}" in page_of(world.teacher, draft)
    commit(world.teacher, draft)
    assert "“CNTT bách khoa HN” (?)" in SettlePage(world.teacher).text


def test_the_demos_sample_finds_its_students_and_leaves_one_list_to_settle(world):
    pupils = invent_cohort(2027, 5)
    store_cohort(world.school, pupils, until=MID_GRADE_12)
    draft = send(world.counselor, "answers", {"form.csv": form_export(pupils)})
    assert draft.preview["problems"] == []
    commit(world.counselor, draft)
    assert Profile.objects.exclude(intention="").count() == 5
    assert [each.student.full_name for each in waiting_for(world.counselor)] == [
        pupils[1].full_name
    ]


def test_a_page_left_open_on_a_response_that_was_undone_says_so(world):
    [pk] = waiting_response(world)
    flow.undo(world.school.uploads.get(), world.counselor)
    page = signed_in(world.counselor).post(reverse("answers:settle", args=[pk]), follow=True)
    assert "That response is no longer here" in page.text

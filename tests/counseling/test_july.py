"""From the exam to a place: the calendar, the checklist, destinations and past students."""

from datetime import date, time
from io import BytesIO

import pytest
from django.urls import reverse
from django.utils import timezone
from openpyxl import load_workbook

from predictions.admissions.july import checklist
from predictions.admissions.july.calendar import calendar_of
from predictions.admissions.models import ConfirmedDate, Outcome, Profile, Tick
from predictions.catalogue.store import catalogue_for
from predictions.privacy.data_export import own_data_workbook
from predictions.privacy.erasure import erase_student
from predictions.situation.refresh_queue import refresh_now
from predictions.situation.season import Season
from predictions.situation.situations import situation_of
from students.grades import merging
from students.models import AuditEvent
from tests.conftest import run_jobs, signed_in
from tests.counseling.helpers import (
    add_student,
    doing_well,
    get,
    give_results,
    listed,
    post,
    sheet_of,
)
from tests.filling import as_shown
from tests.situation.helpers import read, report, wish_for

EDIT = "admissions:edit_deadlines"


@pytest.fixture
def on(monkeypatch):
    def on(month, day):
        monkeypatch.setattr(timezone, "localdate", lambda *_: date(2027, month, day))

    return on


@pytest.fixture
def programme(world):
    return catalogue_for(world.school.pk, 2027).match("BKA IT1").candidates[0]


def dates_form(world):
    return as_shown(signed_in(world.admin).get(reverse(EDIT)))


def save_dates(world, changes, form=None):
    return signed_in(world.admin).post(reverse(EDIT), (form or dates_form(world)) | changes)


def calendar(world, year=2027, today=date(2027, 1, 2)):
    return calendar_of(world.school.pk, year, today)


def tap(world, **button):
    url = reverse("admissions:tick", args=[world.student.pk])
    return signed_in(world.student_user).post(url, button)


def ticks(student):
    return set(student.ticks.values_list("step", flat=True))


def add_outcome(student, programme, status="enrolled"):
    return Outcome.objects.create(
        school=student.school, student=student, status=status, **Outcome.to(programme)
    )


class TestCalendar:
    def test_students_see_last_years_dates_marked(self, world):
        text = read(world.student_user, "admissions:deadlines", world.student.pk)
        assert "24/04 – 05/05 Date of 2026 Unverified" in text
        assert "02/07 – 17:00 on 14/07 Date of 2026 Pay" in text

    @pytest.mark.parametrize("page", ["counseling:student", "admissions:wishes"])
    def test_the_next_date_is_on_their_pages(self, world, page):
        assert "24/04 – 05/05 Date of 2026" in read(world.student_user, page, world.student.pk)

    def test_saving_an_untouched_form_confirms_nothing(self, world):
        assert save_dates(world, {}).status_code == 302
        assert not ConfirmedDate.objects.exists()

    def test_a_tick_or_an_edit_confirms_that_step_alone(self, world):
        save_dates(world, {"fee-confirmed": "on", "wishes-last_day": "13/7/2027"})
        events = calendar(world).events
        assert [key for key, event in events.items() if not event.doubts] == ["wishes", "fee"]
        assert events["wishes"].last_day == date(2027, 7, 13)
        assert events["wishes"].closes_at == time(17)
        assert calendar(world, 2028).events["fee"].doubts == ["Date of 2026"]
        assert not calendar_of(world.other_school.pk, 2027, date.today()).events["fee"].confirmed

    def test_unticking_goes_back(self, world):
        save_dates(world, {"wishes-last_day": "13/7/2027"})
        save_dates(world, {"wishes-confirmed": []})
        assert not ConfirmedDate.objects.exists()

    def test_a_stale_page_keeps_what_was_confirmed_since(self, world):
        stale = dates_form(world)
        save_dates(world, {"wishes-last_day": "13/7/2027"})
        save_dates(world, {"wishes-closes_at": "16h30"}, stale)
        assert calendar(world).events["wishes"].when == "02/07 – 16:30 on 13/07"
        assert "Someone else" in save_dates(world, {"wishes-last_day": "9/7/2027"}, stale).text

    @pytest.mark.parametrize("typed", ["", "1/7/2027", "14/7/2028", "31/6/2027"])
    def test_an_impossible_last_day_is_refused(self, world, typed):
        assert "errorlist" in save_dates(world, {"wishes-last_day": typed}).text
        assert not ConfirmedDate.objects.exists()

    def test_confirmed_dates_move_the_season(self, world):
        late_may = date(2027, 5, 20)
        assert calendar(world, today=late_may).season == Season.REVISION
        save_dates(world, {"registration-last_day": "25/5/2027"})
        assert calendar(world, today=late_may).season == Season.ELECTIVES


class TestChecklist:
    def test_a_second_tap_changes_nothing(self, world):
        tap(world, tick="paid")
        tap(world, tick="paid")
        assert ticks(world.student) == {"paid"}
        tap(world, untick="paid")
        tap(world, untick="paid")
        assert ticks(world.student) == set()

    def test_an_unknown_step_is_refused(self, world):
        assert tap(world, tick="other").status_code == 400

    def test_a_teachers_stale_page_changes_only_their_own_boxes(self, world):
        tap(world, tick="confirmed")
        world.classmate.ticks.create(step="paid")
        stale = as_shown(get(world.teacher, "checklist"))
        tap(world, tick="registered")
        tap(world, untick="confirmed")
        for _ in range(2):
            post(
                world.teacher,
                "checklist",
                data=stale | {"registered": [world.classmate.pk], "paid": []},
            )
        assert ticks(world.student) == {"registered"}
        assert ticks(world.classmate) == {"registered"}
        assert AuditEvent.objects.filter(action="edit").count() == 1

    def test_a_teacher_cannot_tick_another_class(self, world):
        post(world.other_teacher, "checklist", data={"paid": [world.student.pk]})
        assert not Tick.objects.exists()

    def test_the_export_has_the_readers_classes_with_codes(self, world, programme):
        add_student(world, "Trần Khác Lớp", "12A2")
        tap(world, tick="paid")
        add_outcome(world.student, programme)
        _headers, first, _second = sheet_of(get(world.teacher, "export_checklist")).values
        assert first[3:6] == (None, "x", None)
        assert first[-2:] == ("BKA", "IT1")

    def test_a_merge_joins_ticks_and_its_undo_parts_them(self, world):
        twin = add_student(world, world.student.full_name)
        tap(world, tick="registered")
        twin.ticks.create(step="registered")
        twin.ticks.create(step="paid")
        merging.merge(world.admin, world.student, twin, accept_losses=False)
        assert ticks(world.student) == {"registered", "paid"}
        (merge,) = merging.merges_into(world.student)
        twin = merging.unmerge(world.admin, world.student, merge.pk)
        assert ticks(world.student) == {"registered"}
        assert ticks(twin) == {"registered", "paid"}

    def test_ticks_are_in_the_students_copy_and_go_with_them(self, world):
        tap(world, tick="paid")
        copy = load_workbook(BytesIO(own_data_workbook(situation_of(world.student))))
        assert "Fee paid · ticked by the student" in [row[2] for row in copy["Other data"].values]
        erase_student(world.student, world.admin)
        assert not Tick.objects.exists()

    @pytest.mark.parametrize(
        ("day", "done", "title"),
        [
            ((7, 5), [], "Enter your wishes on the ministry's portal"),
            ((7, 20), [], "Enter your wishes if you have not, and pay the fee"),  # unconfirmed
            ((7, 16), ["registered"], "Pay for your wishes"),
            ((8, 10), ["paid"], "If you get an offer, confirm it"),
            ((8, 20), ["confirmed"], "Tell your teacher where you are going"),
        ],
    )
    def test_the_students_next_step_follows_their_ticks(self, world, on, day, done, title):
        on(*day)
        for step in done:
            tap(world, tick=step)
        assert get(world.student_user, "student", world.student.pk).context["step"].title == title

    def test_advice_on_the_list_has_its_deadline_and_then_yields_to_the_fee(self, world, on):
        doing_well(world.student)
        on(7, 5)
        step = get(world.counselor, "student", world.student.pk).context["step"]
        assert (step.title, step.due) == ("Start your wish list", "wishes")
        on(7, 17)
        assert get(world.counselor, "student", world.student.pk).context["step"].due == "fee"

    def test_a_familys_sheet_gives_the_steps_that_are_still_to_do(self, world, on):
        doing_well(world.student)
        on(3, 1)
        assert "Pay the wish fee" not in report(world)
        on(7, 5)
        world.student.ticks.create(step="registered")
        text = report(world)
        assert "Pay the wish fee: by 17:00 on 21/07 (date of 2026)" in text
        assert "Confirm the place: by 17:00 on 21/08" in text
        assert "Enter and change wishes" not in text


class TestOverview:
    def test_wish_lists_stop_being_a_concern_once_wishes_have_closed(self, world, on, programme):
        wish_for(doing_well(world.student), [programme])
        refresh_now(world.school)
        on(7, 5)
        assert get(world.teacher, "dashboard").context["agenda"].to_see
        assert "No safe wish" in read(world.teacher, "counseling:dashboard")
        assert "A safe wish to add" in report(world)
        on(8, 15)
        assert not get(world.teacher, "dashboard").context["agenda"].to_see
        assert "No safe wish" not in read(world.teacher, "counseling:dashboard")
        assert "A safe wish to add" not in report(world)

    @pytest.mark.parametrize(
        ("day", "counts"),
        [
            ((1, 10), {"no_electives": 5, "no_wishes": 2}),
            ((5, 20), {"no_wishes": 2}),
            ((7, 5), {"no_wishes": 2, "not_registered": 2}),
            ((7, 16), {"not_registered": 2, "not_paid": 3}),
            ((8, 15), {"not_confirmed": 3}),
        ],
    )
    def test_each_seasons_counts_open_their_lists(self, world, on, programme, day, counts):
        on(*day)
        wish_for(world.student, [programme])
        world.student.ticks.create(step="registered")
        add_student(world, "Trần Khác Lớp", "12A2")
        for intention in ("work", "trade", "university"):
            student = add_student(world, intention)
            Profile.objects.create(school=world.school, student=student, intention=intention)
        refresh_now(world.school)
        focus = get(world.teacher, "dashboard").context["agenda"].focus
        assert {count.state: count.students for count in focus.counts} == counts
        for state, count in counts.items():
            assert len(listed(world.teacher, show=state)) == count

    def test_a_tick_reaches_the_count_and_its_list(self, world, on):
        on(8, 15)
        refresh_now(world.school)
        checklist.apply(
            world.school,
            world.student_user,
            [checklist.TickChange(world.student, "confirmed", True)],
        )
        run_jobs()
        (count,) = get(world.teacher, "dashboard").context["agenda"].focus.counts
        assert count.students == 1
        assert listed(world.teacher, show="not_confirmed") == [world.classmate.full_name]

    def test_after_the_last_deadline_it_asks_for_destinations(self, world, on):
        save_dates(world, {"confirmation-confirmed": "on"})
        on(8, 25)
        assert "Recording where students went" in read(world.teacher, "counseling:dashboard")


class TestDestinations:
    def save(self, world, form=None, user=None, **answer):
        form = form or as_shown(get(world.teacher, "destinations"))
        changes = {f"{name}-{world.student.pk}": value for name, value in answer.items()}
        return post(user or world.teacher, "destinations", data=form | changes)

    def test_a_wish_and_another_path_in_one_save(self, world, programme):
        wish_for(world.student, [programme])
        form = as_shown(get(world.teacher, "destinations"))
        form[f"choice-{world.classmate.pk}"], form[f"text-{world.classmate.pk}"] = "work", "Gara"
        self.save(world, form, choice=f"programme:{programme.key}")
        went = {outcome.student: outcome.destination for outcome in Outcome.objects.all()}
        assert went == {world.student: programme.university.name, world.classmate: "Gara"}
        assert "Nothing was changed" in self.save(world).text

    def test_codes_find_the_programme_and_reach_the_rosters_export(self, world, programme):
        form = as_shown(get(world.teacher, "destinations"))
        self.save(world, form, text="BKA IT1")
        assert "Nothing was changed" in self.save(world, form, text="BKA IT1").text
        headers, first, _second = sheet_of(get(world.teacher, "export")).values
        row = dict(zip(headers, first, strict=True))
        assert (row["University code"], row["Programme code"]) == ("BKA", "IT1")

    def test_a_vague_name_is_asked_about_and_never_guessed(self, world):
        response = self.save(world, text="kinh tế")
        assert not Outcome.objects.exists()
        (row,) = response.context["rows"]
        self.save(world, as_shown(response), choice=f"programme:{row.candidates[1].key}")
        assert Outcome.objects.get().programme_key == row.candidates[1].key

    def test_a_stale_page_asks_before_replacing(self, world, programme):
        stale = as_shown(get(world.teacher, "destinations"))
        add_outcome(world.student, programme)
        self.save(world, stale)
        response = self.save(world, stale, choice="work")
        assert Outcome.objects.get().enrolled
        self.save(world, as_shown(response))
        outcome = Outcome.objects.get()
        assert (outcome.status, outcome.programme_key) == ("work", programme.key)

    def test_not_known_erases(self, world):
        self.save(world, choice="typed", text="Đại học Mới")
        assert Outcome.objects.get().university_name == "Đại học Mới"
        self.save(world, choice="")
        assert not Outcome.objects.exists()

    def test_a_teacher_cannot_record_another_class(self, world):
        self.save(world, user=world.other_teacher, choice="work")
        assert not Outcome.objects.exists()


class TestPastStudents:
    @pytest.fixture(autouse=True)
    def _graduates(self, world, programme):
        world.teacher.homerooms.create(exam_year=2026, class_name="12A1")
        went = add_student(world, "Trần Đã Đỗ", exam_year=2026)
        missed = add_student(world, "Lý Lớp Khác", "12A2", 2026)
        refused = add_student(world, "Vũ Từ Chối", exam_year=2026, opted_out=True)
        give_results(went, math=9.5, literature=7, physics=9.75, chemistry=9)
        for student in (went, missed, refused, world.student):
            wish_for(student, [programme])
        for student in (went, refused):
            add_outcome(student, programme)

    def test_staff_see_counts_of_their_own_past_students(self, world, programme):
        assert "Went there 2026 2 1 1" in read(
            world.counselor, "catalogue:programme", programme.key
        )
        assert "Went there 2026 1 1 1" in read(world.teacher, "catalogue:programme", programme.key)
        assert "No past student" in read(world.other_admin, "catalogue:programme", programme.key)

    def test_students_see_none(self, world, programme):
        assert "past students" not in read(world.student_user, "catalogue:programme", programme.key)

    def test_the_list_gives_real_totals(self, world, programme):
        text = read(world.teacher, "admissions:past_students", programme.key)
        assert "Trần Đã Đỗ 12A1 · 2026 28.25 A00 1 Went there" in text
        assert "Lý Lớp Khác" not in text
        assert "Vũ Từ Chối" not in text


@pytest.mark.parametrize("page", ["checklist", "destinations"])
def test_namesakes_in_a_class_are_told_apart_by_their_date_of_birth(world, page):
    twin = add_student(world, world.student.full_name)
    for day, student in enumerate([world.student, twin, world.classmate], 1):
        student.birth_date = date(2009, 3, day)
        student.save()
    text = get(world.teacher, page).text
    assert "01/03/2009" in text
    assert "02/03/2009" in text
    assert "03/03/2009" not in text

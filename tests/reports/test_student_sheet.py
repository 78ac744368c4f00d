import unicodedata

import pytest

from predictions.admissions.adviser import Adviser
from predictions.admissions.applicants import Applicant
from predictions.admissions.services import record_intention
from predictions.catalogue.store import catalogue_for
from predictions.catalogue.templatetags.catalogue import fee_on_a_card
from predictions.reports.formats.layout import A4, PHONE, lay_out, width_of
from predictions.reports.student_sheet import student_sheets
from predictions.situation.situations import situation_of
from students.core.formats import mark
from students.models import AuditEvent, Student
from tests.conftest import signed_in
from tests.counseling.helpers import (
    add_student,
    doing_well,
    give_forecast,
    give_marks,
    give_results,
    struggling,
)
from tests.reports.helpers import ordered, pages_of
from tests.situation.helpers import report, set_details, wish_for


def laid_out(student, medium):
    [sheet] = student_sheets(student.school, [Student.objects.get(pk=student.pk)])
    return lay_out(sheet, medium)


def lines(student, medium):
    return [text.text for page in laid_out(student, medium) for text in page.texts]


def with_fees(count):
    programmes = catalogue_for(None, 2027).programmes
    return [each for each in programmes if each.options and each.fee][:count]


@pytest.mark.parametrize("medium", [A4, PHONE])
def test_a_student_at_risk_is_told_where_they_stand_and_what_is_needed(world, medium):
    student = struggling(world.student)
    student.marks.create(
        school=world.school, grade=12, period="mock", sitting=1, scores={"math": 2.75}
    )
    graduation, text = situation_of(student).graduation, " ".join(lines(student, medium))
    assert "Đặng Thùy An is at high risk of not graduating" in text
    assert f"graduation score is {graduation.score}, and 5.0 is needed" in text
    assert f"Mathematics 3.0 2.0 – 4.0 {mark(graduation.needed['math'])}" in text
    assert "2.75" in text
    assert "Revise Mathematics first" in text


def test_a_strong_student_is_not_told_how_little_would_do(world):
    doing_well(world.student)
    text = report(world)
    assert "Đặng Thùy An is on course to graduate" in text
    assert "Needed to pass" not in text
    assert "Parent or guardian" in text
    assert AuditEvent.objects.filter(action="export", student=world.student).exists()


@pytest.mark.parametrize(("math", "verdict"), [(7, "has passed"), (1, "does not graduate")])
def test_real_results_give_a_verdict(world, math, verdict):
    give_marks(world.student, 7)
    give_results(world.student, math=math, literature=7, physics=7, history=7)
    assert f"Đặng Thùy An {verdict}" in report(world)


def test_only_the_papers_that_the_student_sits_are_listed(world):
    give_marks(world.student, 7)
    give_forecast(world.student, 7, chemistry=7)
    assert "Physics" in lines(world.student, A4)
    assert "Chemistry" not in lines(world.student, A4)


@pytest.mark.parametrize("medium", [A4, PHONE])
def test_all_advice_is_printed_whole_with_its_line_breaks(world, medium):
    steps = [f"Bước {number}: làm một đề" for number in range(70)]
    world.student.advice.create(text="\r\n".join(steps), author=world.teacher)
    world.student.advice.create(text="Lời khuyên mới")
    shown = lines(world.student, medium)
    assert [line for line in shown if line.startswith("Bước")] == steps
    assert shown.index("Lời khuyên mới") < shown.index(steps[0])
    assert any(line.startswith("Teacher, ") for line in shown)


def test_the_first_priority_is_the_next_step_of_the_students_own_page(world):
    doing_well(world.student)
    own_page = signed_in(world.counselor).get(f"/students/{world.student.pk}/")
    step = own_page.context["step"]
    assert f"1. {step.title}. {step.reason}" in report(world)


def test_our_own_text_is_never_the_teachers(world):
    struggling(world.student)
    assert "Advice from the teachers" not in report(world)
    assert "as Sĩ Tử suggests" in report(world)


def test_a_student_without_wishes_gets_the_suggestions_of_their_page_with_fees(world):
    doing_well(world.student)
    suggestions = Adviser(Applicant(situation_of(world.student))).few_suggestions()
    text = " ".join(lines(world.student, PHONE))
    assert len(suggestions) == 3
    for suggestion in suggestions:
        assert suggestion.programme.university.name in text
        assert fee_on_a_card(suggestion.programme.fee) in text


def test_nothing_is_suggested_once_that_years_admissions_are_over(world):
    graduate = add_student(world, "Vũ Nam", exam_year=2025)
    give_marks(graduate, 8)
    give_results(graduate, math=8, literature=8, physics=8, history=8)
    assert "has passed" in report(world, graduate)
    assert "Majors to look into" not in report(world, graduate)


def test_after_the_exam_the_graduation_score_is_our_calculation_and_targets_are_past(world):
    give_marks(world.student, 8)
    world.student.targets.create(paper="math", score=9)
    assert "Targets set" in report(world)
    give_results(world.student, math=8, literature=8, physics=8, history=8)
    assert "by our calculation" in lines(world.student, A4)
    assert "Targets set" not in report(world)


def test_paper_has_every_wish_and_a_picture_says_how_many_it_leaves_out(world):
    wish_for(doing_well(world.student), programmes := with_fees(15))
    assert f"15. {programmes[-1].name[:15]}" in report(world)
    assert fee_on_a_card(programmes[0].fee) in report(world)
    assert "More wishes are in the PDF: 12." in lines(world.student, PHONE)


def test_notes_reasons_and_the_risk_flag_stay_private(world):
    student = doing_well(world.student)
    student.notes.create(text="chuyện gia đình", shared=True)
    student.overrides.create(what="math", value="9.25", reason="lý do riêng")
    student.overrides.create(what="risk", value="yes", reason="lý do riêng")
    text = report(world)
    assert "gia đình" not in text
    assert "lý do" not in text
    assert "risk" not in text
    assert "on course" not in text
    assert "Mathematics: 9.25 (computed: 8.0)" in text


def test_a_student_who_opted_out_gets_marks_and_nothing_inferred(world):
    set_details(doing_well(world.student), opted_out=True)
    text = report(world)
    assert "Forecasts are switched off" in text
    assert "Mathematics 8.5" in text
    assert "Likely" not in text
    assert "suggests" not in text


def test_a_student_without_marks_gets_a_line_in_place_of_an_empty_table(world):
    assert "No marks yet" in report(world)


def test_a_name_stays_text_with_its_accents_in_place(world):
    Student.objects.update(full_name=unicodedata.normalize("NFD", '<b>Hòa</b> ("\r\n)'))
    response = signed_in(world.teacher).get(f"/students/{world.student.pk}/report/")
    assert '<b>Hòa</b> (" )' in pages_of(response.content)[0]
    assert response["Content-Disposition"] == 'attachment; filename="12a1-bhoab.pdf"'


@pytest.mark.parametrize("medium", [A4, PHONE])
def test_the_fullest_sheet_keeps_inside_its_margins_and_no_lines_collide(world, medium):
    student = struggling(world.student)
    set_details(student, electives=[], full_name="Công Tằng Tôn Nữ Nguyễn Hoàng Thị " * 3)
    student.advice.create(text="x" * 2000)
    wish_for(student, with_fees(40))
    for page in laid_out(student, medium):
        assert student.full_name[:20] in " ".join(text.text for text in page.texts)
        for number, (x, y, text, style) in enumerate(page.texts):
            right = x + width_of(text, style)
            assert medium.margin - 0.01 <= x < right <= medium.width - medium.margin + 0.01
            assert y < page.height - 10
            level = [other for other in page.texts[:number] if abs(other.y - y) < style.size]
            assert all(o.x + width_of(o.text, o.style) <= x or right <= o.x for o in level), text


def test_a_teachers_pdf_has_one_page_for_each_of_their_students_in_name_order(world):
    wish_for(struggling(world.student), with_fees(3))
    add_student(world, "Vũ Nam", "12A2")
    first, second = pages_of(ordered(world.teacher, "sheets").content)
    assert "Đặng Thùy An" in first
    assert "Lê Văn Bình" in second


def test_a_list_with_no_safe_wish_comes_with_the_safe_ones_of_its_page_and_their_codes(world):
    student = doing_well(world.student)
    wish_for(student, catalogue_for(None, 2027).match("BKA IT1").candidates[:1])
    additions = Adviser(Applicant(situation_of(student))).safe_additions(2)
    text = " ".join(lines(student, PHONE)).partition("A safe wish to add")[2]
    assert len(additions) == 2
    for addition in additions:
        assert addition.programme.university.name in text
        assert addition.programme.code in text
    record_intention(student, world.counselor, "trade")
    assert "A safe wish to add" not in report(world)


def test_a_town_that_a_name_abbreviates_is_not_said_again(world):
    programmes = catalogue_for(None, 2027).match("IUH 7580201").candidates[:1]
    wish_for(doing_well(world.student), programmes)
    assert "Trường Đại học Công nghiệp TP.HCM" in lines(world.student, PHONE)


def test_the_note_on_unfinished_grades_goes_where_grades_are_shown(world):
    student, note = doing_well(world.student), "shows its latest term"
    assert note in " ".join(lines(student, A4))
    assert note not in " ".join(lines(student, PHONE))
    Student.objects.update(opted_out=True)
    assert note in " ".join(lines(student, PHONE))


def test_the_signatures_never_just_miss_the_first_page(world):
    student = doing_well(world.student)
    advice = student.advice.create(text="Cố lên")
    while laid_out(student, A4)[0].texts[0].style.size == A4.font_size:
        assert len(laid_out(student, A4)) == 1
        advice.text += "\nCố lên" * 2
        advice.save()
    assert len(laid_out(student, A4)) == 1

"""The demo school: three cohorts that have sat the exam, and one halfway through grade 12."""

from collections.abc import Sequence
from datetime import timedelta
from random import Random

from django.db import transaction
from django.utils import timezone, translation

from predictions.admissions.advice.preferences import Preferences
from predictions.admissions.advice.suggestions import Suggester
from predictions.admissions.applicants import applicants_of
from predictions.admissions.interests import QUESTIONS
from predictions.admissions.models import AdviceSettings, Outcome, Profile, Tick, Wish
from predictions.catalogue.types import Programme
from predictions.counseling.models import Advice, Note, Target
from predictions.demo import admitted
from predictions.demo.invented import Pupil, invent_cohort, latest_national_year
from predictions.demo.school import BEFORE_THE_EXAM, MID_GRADE_12, store_cohort, store_results
from predictions.scores.apps import RETRAIN
from predictions.situation.refresh_queue import refresh_now
from students.core.jobs import runner
from students.core.queries import by_student
from students.models import Role, School, Student, User

SIZE = 400
PROVINCE = "TP. Hồ Chí Minh"
SUBJECT_SETS = [
    {"name": "Tự nhiên 1", "subjects": ["physics", "chemistry", "biology", "informatics"]},
    {"name": "Tự nhiên 2", "subjects": ["physics", "chemistry", "geography", "technology"]},
    {"name": "Xã hội 1", "subjects": ["physics", "geography", "economics_law", "informatics"]},
    {"name": "Xã hội 2", "subjects": ["geography", "economics_law", "technology", "art"]},
]
USERNAMES = {
    Role.ADMIN: "quantri",
    Role.COUNSELOR: "tuvan",
    Role.TEACHER: "chunhiem",
    Role.STUDENT: "hocsinh",
    Role.ADMISSIONS: "tuyensinh",
}
ADVICE = (
    "Em đang tiến bộ đều. Học kỳ này em nên làm mỗi tuần một đề Toán có bấm giờ, "
    "và giữ trong danh sách ít nhất hai nguyện vọng an toàn."
)
NOTES = (
    "Đã gặp em và phụ huynh. Hẹn xem lại kế hoạch ôn tập.",
    "Em muốn đổi môn tự chọn, cần trao đổi thêm.",
)


def current_cohort(size: int) -> list[Pupil]:
    return invent_cohort(latest_national_year() + 1, size)


def fill_school(school: School, size: int = SIZE, past_size: int | None = None) -> None:
    past_size = past_size or size
    last = latest_national_year()
    school.province = PROVINCE
    school.save(update_fields=["province"])
    AdviceSettings.objects.create(school=school, subject_sets=SUBJECT_SETS)
    for year in (last - 2, last - 1):
        store_cohort(school, invent_cohort(year, past_size))
    # Last year's cohort is forecast before its results arrive, so that the two can be compared.
    pupils = invent_cohort(last, past_size)
    graduates = store_cohort(school, pupils, until=BEFORE_THE_EXAM)
    runner.run_here(school, RETRAIN)
    store_results(graduates, pupils)
    current = store_cohort(school, current_cohort(size), until=MID_GRADE_12)
    runner.run_here(school, RETRAIN)
    rng = Random(0)
    _add_outcomes(school, rng.sample(graduates, min(len(graduates) * 9 // 10, SIZE)), rng)
    add_ticks(graduates, Random(1))
    _add_wishes(school, current[:: 2 + size // 1000], rng)
    _add_counseling(current, rng)
    school.students.update(released=True)
    admitted.add_sample(school)
    refresh_now(school)


@transaction.atomic
def add_people(school: School) -> list[User]:
    """One login for each role, with no password yet.

    The student is the one who was given advice.
    """
    student = school.students.filter(advice__isnull=False).get()
    people = {}
    with translation.override("vi"):
        for role, name in USERNAMES.items():
            people[role] = User(username=name, role=role, school=school, full_name=str(role.label))
    people[Role.STUDENT].student = student
    people[Role.STUDENT].full_name = student.full_name
    User.objects.bulk_create(people.values())
    people[Role.TEACHER].homerooms.create(
        exam_year=student.exam_year, class_name=student.class_name
    )
    return list(people.values())


def suggested(
    school: School, students: Sequence[Student], rng: Random, each: int = 2
) -> dict[Student, dict[str, list[Programme]]]:
    """Give the students interests, and find `each` programmes in every band for them."""
    found: dict[Student, dict[str, list[Programme]]] = {}
    for applicant in applicants_of(students):
        student, assessment = applicant.student, applicant.assessment
        answers = {question: rng.randrange(3) for question in QUESTIONS}
        Profile.objects.create(school=school, student=student, answers=answers)
        preferences = Preferences(answers, home=school.province)
        bands = Suggester(assessment, preferences).suggest(each) if assessment else {}
        found[student] = {}
        for band, suggestions in bands.items():
            found[student][band] = [suggestion.chance.programme for suggestion in suggestions]
    return found


def wishes_for(student: Student, programmes: Sequence[Programme]) -> list[Wish]:
    """Not yet stored."""
    return [
        Wish(school_id=student.school_id, student=student, rank=rank, **Wish.to(programme))
        for rank, programme in enumerate(programmes, 1)
    ]


def _add_wishes(school: School, students: Sequence[Student], rng: Random) -> None:
    for student, bands in suggested(school, students, rng).items():
        programmes = bands.get("reach", [])
        if rng.random() >= 0.08:  # the others aim too high, for the overview to flag
            programmes = programmes + bands.get("match", []) + bands.get("safe", [])
        Wish.objects.bulk_create(wishes_for(student, programmes))


def _add_outcomes(school: School, students: Sequence[Student], rng: Random) -> None:
    elsewhere = (
        Outcome.Status.COLLEGE,
        Outcome.Status.COLLEGE,
        Outcome.Status.VOCATIONAL,
        Outcome.Status.WORK,
    )
    for student, bands in suggested(school, students, rng).items():
        open_to_them = bands.get("match", []) + bands.get("safe", [])
        if open_to_them and rng.random() < 0.9:
            went = {"status": Outcome.Status.ENROLLED, **Outcome.to(rng.choice(open_to_them))}
            listed = bands.get("reach", [])[:1] + open_to_them
            Wish.objects.bulk_create(wishes_for(student, listed))
        else:
            went = {"status": rng.choice(elsewhere)}
        Outcome.objects.create(school=school, student=student, **went)


def add_ticks(students: Sequence[Student], rng: Random) -> None:
    """Those who enrolled did every step on the portal. Of the rest, some began."""
    outcomes = by_student(students, Outcome.objects.filter(status=Outcome.Status.ENROLLED))
    ticks = []
    for student in students:
        done = len(Tick.Step) if outcomes[student.pk] else rng.randrange(len(Tick.Step))
        for step in Tick.Step.values[:done]:
            ticks.append(Tick(student=student, step=step, by_student=rng.random() < 0.6))
    Tick.objects.bulk_create(ticks)


def _add_counseling(students: Sequence[Student], rng: Random) -> None:
    Advice.objects.create(student=students[0], text=ADVICE)
    Target.objects.create(student=students[0], paper="math", score=6.5)
    # Follow-ups from two days overdue to two days ahead.
    for days, student in enumerate(rng.sample(students, min(len(students), 5)), -2):
        Note.objects.create(
            student=student,
            text=rng.choice(NOTES),
            follow_up=timezone.localdate() + timedelta(days),
        )

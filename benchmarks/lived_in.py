"""An invented school after some years of use, different for every seed.

Import it after `start_django`.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import timedelta
from itertools import chain
from random import Random

from django.db.models import F
from django.utils import timezone

from predictions.admissions.interests import QUESTIONS
from predictions.admissions.models import Outcome, Profile, Wish
from predictions.catalogue import export
from predictions.catalogue.places import regions
from predictions.catalogue.store import whole_catalogue
from predictions.catalogue.study_fields import fields
from predictions.catalogue.types import Cutoff, Programme
from predictions.counseling.cohorts import VisibleCohort
from predictions.counseling.details import changes
from predictions.counseling.models import Advice, Note, RevisionPlan, Target
from predictions.counseling.revision import plans
from predictions.demo import admitted, story
from predictions.demo.invented import Classes, Period, Pupil, invent_cohort, latest_national_year
from predictions.demo.school import (
    BEFORE_THE_EXAM,
    MID_GRADE_12,
    SCHOOL_CAREER,
    store_cohort,
    store_results,
)
from predictions.demo.workbooks import grade_workbook
from predictions.privacy.models import Consent
from predictions.scores.apps import COMPARE, RETRAIN
from predictions.scores.forest.combinations import TRADITIONAL, all_combinations
from predictions.situation.models import Override
from predictions.situation.refresh_queue import refresh_now
from students.core import audit
from students.core.jobs import runner
from students.core.jobs.models import Job
from students.models import AuditEvent, Role, School, Student, User
from students.operations.backups import storage
from students.tables.grids import File
from students.tables.writing import csv_text
from students.uploads import flow

NAME = "Benchmark"
YEAR = latest_national_year() + 1
# The students whose own pages are timed, by username, and the length of each one's wish list.
WISHES = {"weak": 4, "strong": 9, "undecided": 15, "keen": 15, "younger": 0, "graduate": 6}
SCIENCES = ("physics", "chemistry", "biology", "informatics")
OTHERS = ("geography", "economics_law", "technology")


def classes_for(seed: int) -> Classes:
    rng = Random(seed)
    science = [(*rng.sample(SCIENCES, 3), rng.choice(OTHERS)) for _ in range(3)]
    social = [(*OTHERS[:2], *rng.sample((*SCIENCES, "technology"), 2)) for _ in range(3)]
    return Classes(rng.choice([*range(30, 37), *range(44, 49)]), science, social)


def build(size: int, seed: int) -> None:
    """`size` students are in grade 12.

    As many left last year, and two more cohorts have half as many each.
    """
    school = School.objects.create(name=NAME, province="Ninh Bình")
    rng = Random(seed)
    staff = _add_staff(school)
    pupils = _add_cohorts(school, size, seed, rng)
    chosen = _add_logins(school, rng)
    staff[Role.TEACHER].homerooms.create(exam_year=YEAR, class_name=chosen["keen"].class_name)
    for year in (YEAR - 1, YEAR):
        _add_plans(school, list(school.students.filter(exam_year=year).order_by("pk")), chosen, rng)
    story.add_ticks(list(school.students.filter(exam_year__in=(YEAR - 1, YEAR))), Random(seed))
    _add_counseling(school, list(chosen.values()), staff[Role.COUNSELOR], rng)
    refresh_now(school)
    _add_audit_log(school, list(staff.values()), rng)
    admitted.add_sample(school, size, seed)
    run = school.runs.filter(in_use=True).latest("through", "pk")
    runner.run_here(school, COMPARE, {"run": run.pk})
    flow.import_now(school, "answers", [_form_answers(school, day=1)], {"exam_year": YEAR})
    for kind, files in _next_uploads(school, pupils, seed, rng).items():
        flow.start(school, staff[Role.ADMIN], kind, files)
    finish_jobs()
    _add_revision_classes(school, staff[Role.COUNSELOR], rng)
    storage.keep(storage.BackupReason.MANUAL, school.pk)


def finish_jobs() -> None:
    runner.run_all()
    if failed := Job.objects.filter(state=Job.State.FAILED).first():
        raise SystemExit(f"The job {failed.kind} failed: {failed.message}")


def invented_cutoffs(
    seed: int, universities: int = 250, programmes_each: int = 32
) -> Iterator[Cutoff]:
    rng = Random(seed)
    provinces = list(regions())
    groups = [field for code, field in fields().items() if len(code) == 5]
    common = [
        code
        for code, combination in all_combinations().items()
        if combination.language in (None, "english")
    ]
    published = [
        (YEAR - 3, "exam"),
        (YEAR - 2, "exam"),
        (YEAR - 1, "exam"),
        (YEAR - 1, "transcript"),
    ]
    for number in range(universities):
        university = (f"Z{number:03}", f"Đại học Z{number:03}", rng.choice(provinces))
        level = rng.uniform(15, 26)
        for group in rng.sample(groups, programmes_each):
            codes = tuple(dict.fromkeys(rng.sample(TRADITIONAL, 2) + rng.sample(common, 4)))
            programme = (f"{group.code}01", f"{group.name} {group.code}", "university")
            usual = rng.gauss(level, 2)
            for year, method in published:
                score = round(min(max(rng.gauss(usual, 0.7), 15), 29.5), 2)
                yield Cutoff(
                    year, *university, *programme, method, codes, score, 30, (), "", "invented"
                )


def files_for_commands(size: int, seed: int) -> dict[str, bytes]:
    """A past cohort that the school lacks, admitted lists, and changed cut-offs."""
    pupils = invent_cohort(YEAR - 2, size, seed, classes_for(seed))
    periods = [period for period in SCHOOL_CAREER if period[1] != "mock"]
    past, new = admitted.sample_workbooks(size, seed).values()
    grades = {
        f"grades {letter}.xlsx": grade_workbook(pupils, when)
        for letter, when in zip("abcdefg", periods, strict=True)
    }
    return {**grades, "past.xlsx": past, "new.xlsx": new, "cutoffs.xlsx": _lowered_cutoffs()}


def _lowered_cutoffs() -> bytes:
    programmes = []
    for programme in whole_catalogue(None).programmes:
        lowered = [row._replace(score=row.score and row.score - 0.25) for row in programme.cutoffs]
        programmes.append(replace(programme, cutoffs=tuple(lowered)))
    return export.workbook(programmes, ())


def _add_staff(school: School) -> dict[str, User]:
    User.objects.create(username=Role.OPERATOR, role=Role.OPERATOR)
    roles = (Role.ADMIN, Role.COUNSELOR, Role.TEACHER, Role.ADMISSIONS)
    return {
        role: school.users.create(username=role, full_name=role.title(), role=role)
        for role in roles
    }


def _add_cohorts(school: School, size: int, seed: int, rng: Random) -> list[Pupil]:
    """Gives those in grade 12.

    Their latest marks arrive as files, with slips that leave rows in doubt.
    """
    classes = classes_for(seed)
    older = invent_cohort(YEAR - 3, size // 2, seed, classes)
    last = invent_cohort(YEAR - 1, size, seed, classes)
    current = invent_cohort(YEAR, size, seed, classes)
    younger = invent_cohort(YEAR + 1, size // 2, seed, classes)
    store_cohort(school, older)
    graduates = store_cohort(school, last, until=BEFORE_THE_EXAM)
    runner.run_here(school, RETRAIN)
    store_results(graduates, last)
    store_cohort(school, younger, until=(11, "term1", 0))
    undecided = [replace(pupil, electives=[]) if rng.random() < 0.2 else pupil for pupil in current]
    store_cohort(school, undecided, until=(12, "term1", 0))
    sat_the_mock = [pupil for pupil in undecided if pupil.electives]
    flow.import_now(
        school, "marks", [_with_slips(sat_the_mock, MID_GRADE_12, rng)], {"unattended": True}
    )
    school.students.update(released=True)
    runner.run_here(school, RETRAIN)
    return current


def _with_slips(pupils: Sequence[Pupil], period: Period, rng: Random) -> File:
    """One mark in thirty students' rows is typed as 84 for 8.4."""
    slipped = {pupil.code for pupil in rng.sample(pupils, len(pupils) // 30 + 1)}
    typed = []
    for pupil in pupils:
        if pupil.code in slipped:
            pupil = replace(pupil, marks={period: pupil.marks[period] | {"math": 84}})
        typed.append(pupil)
    return File("Khối 12.xlsx", grade_workbook(typed, period))


def _add_logins(school: School, rng: Random) -> dict[str, Student]:
    """For everyone in grade 12, and for a teacher of each class. Gives the students of `WISHES`."""
    current = school.students.filter(exam_year=YEAR).order_by("pk")
    mocks = (
        school.marks.filter(student__exam_year=YEAR, period="mock")
        .select_related("student")
        .order_by("pk")
    )
    ranked = [
        marks.student for marks in sorted(mocks, key=lambda marks: sum(marks.scores.values()))
    ]
    chosen = {
        "weak": ranked[0],
        "strong": ranked[-1],
        "keen": rng.choice(ranked[len(ranked) // 2 : -1]),
        "undecided": rng.choice(current.filter(electives=[])),
        "younger": rng.choice(school.students.filter(exam_year=YEAR + 1).order_by("pk")),
        "graduate": rng.choice(school.students.filter(exam_year=YEAR - 1).order_by("pk")),
    }
    names = {student: f"hs{student.pk}" for student in current}
    for name, student in chosen.items():
        names[student] = name
    User.objects.bulk_create(
        User(
            username=name,
            full_name=student.full_name,
            role=Role.STUDENT,
            school=school,
            student=student,
        )
        for student, name in names.items()
    )
    for name in sorted({student.class_name for student in current}):
        teacher = school.users.create(
            username=f"gv{name.lower()}", full_name=f"Chủ nhiệm {name}", role=Role.TEACHER
        )
        teacher.homerooms.create(exam_year=YEAR, class_name=name)
    return chosen


def _add_plans(
    school: School, cohort: list[Student], chosen: dict[str, Student], rng: Random
) -> None:
    """Interests, wishes and outcomes.

    Most draw on what was suggested to one student with the same electives.
    """
    lengths = {
        student: WISHES[name]
        for name, student in chosen.items()
        if student.exam_year == cohort[0].exam_year
    }
    leaders = {tuple(student.electives): student for student in cohort}
    suggested = story.suggested(
        school, list(dict.fromkeys([*leaders.values(), *lengths])), rng, each=15
    )
    wishes = {}
    for student in cohort:
        bands = suggested.get(student) or suggested[leaders[tuple(student.electives)]]
        offered = list(chain.from_iterable(bands.values()))
        length = lengths.get(student, rng.choice((0, 0, 2, 3, 5, 6, 8, 10, 15)))
        wishes[student] = rng.sample(offered, min(length, len(offered)))
    listed, profiles = [], []
    for student, programmes in wishes.items():
        listed += story.wishes_for(student, programmes)
        if programmes and student not in suggested:
            answers = {question: rng.randrange(3) for question in QUESTIONS}
            profiles.append(Profile(school=school, student=student, answers=answers))
    Wish.objects.bulk_create(listed)
    Profile.objects.bulk_create(profiles)
    if cohort[0].exam_year < YEAR:
        Outcome.objects.bulk_create(
            _outcome(student, programmes, rng) for student, programmes in wishes.items()
        )
    else:
        Profile.objects.filter(student=chosen["keen"]).update(
            credentials={"ielts": 6.5, "hsa": 96, "vact": 810}
        )
        Profile.objects.filter(student=chosen["strong"]).update(filters={"provinces": ["Hà Nội"]})


def _outcome(student: Student, wished: list[Programme], rng: Random) -> Outcome:
    if wished:
        went = {"status": Outcome.Status.ENROLLED, **Outcome.to(rng.choice(wished))}
    else:
        went = {"status": rng.choice(Outcome.Status.values)}
    return Outcome(school_id=student.school_id, student=student, **went)


def _add_counseling(school: School, chosen: list[Student], author: User, rng: Random) -> None:
    current = list(school.students.filter(exam_year=YEAR).order_by("pk"))
    today = timezone.localdate()

    def one_in(count: int) -> list[Student]:
        return list(dict.fromkeys([*chosen, *rng.sample(current, len(current) // count)]))

    notes = []
    for student in one_in(3) + 2 * chosen:
        for text in story.NOTES:
            day = today + timedelta(rng.randint(-9, 60))
            notes.append(
                Note(student=student, author=author, text=text, shared=True, follow_up=day)
            )
    Note.objects.bulk_create(notes)
    Advice.objects.bulk_create(
        Advice(student=student, author=author, text=story.ADVICE) for student in one_in(4)
    )
    targets = []
    for student in one_in(2):
        for paper in ("math", "literature", *student.electives):
            targets.append(Target(student=student, paper=paper, score=rng.randint(6, 9)))
    Target.objects.bulk_create(targets)
    for what, value in (("leaning", "balanced"), ("literature", "6.5")):
        Override.objects.bulk_create(
            Override(student=student, author=author, what=what, value=value, reason=story.NOTES[0])
            for student in one_in(25)
        )
    Consent.objects.bulk_create(
        Consent(student=student, agreed=True, given_by=Consent.Giver.BOTH, recorded_by=author)
        for student in one_in(1)
    )


def _add_revision_classes(school: School, counselor: User, rng: Random) -> None:
    """In mathematics. One forecast in five has risen since, so that some students should move."""
    draft = RevisionPlan(school=school, exam_year=YEAR, paper="math", threshold=5, class_size=35)
    plan = plans.keep(VisibleCohort(counselor, YEAR, [YEAR]), draft)
    placements = list(plan.placements.order_by("pk").values_list("pk", flat=True))
    plan.placements.filter(pk__in=rng.sample(placements, len(placements) // 5)).update(forecast=0)
    plan.classes.update(high=F("high") - 0.3)


def _add_audit_log(school: School, staff: list[User], rng: Random) -> None:
    """Twenty events for each student in grade 12, over the last two hundred days."""
    students = list(school.students.filter(exam_year=YEAR).order_by("pk"))
    actions = [*8 * [audit.Action.VIEW], audit.Action.EDIT, audit.Action.EXPORT]
    for days_ago in range(200, 0, -1):
        events = AuditEvent.objects.bulk_create(
            AuditEvent(
                school=school, user=rng.choice(staff), action=rng.choice(actions), student=student
            )
            for student in rng.sample(students, len(students) // 10)
        )
        school.audit_events.filter(pk__gte=events[0].pk).update(
            at=timezone.now() - timedelta(days_ago)
        )


def _next_uploads(
    school: School, pupils: list[Pupil], seed: int, rng: Random
) -> dict[str, list[File]]:
    """A draft of every kind, each with changes to preview."""
    students = list(school.students.filter(exam_year=YEAR))
    for student in students:
        student.region = rng.choice(Student.Region.values)
    headers = ["Năm", "Môn", "Điểm trung bình", "Độ lệch chuẩn"]
    figures = csv_text(headers, [(YEAR - 1, "Toán", 6.1, 1.6)]).encode()
    _past_lists, new_list = admitted.sample_workbooks(len(pupils), seed + 1).items()
    return {
        "marks": [_with_slips(pupils, (12, "term2", 0), rng)],
        "details": [File("Ưu tiên.xlsx", changes.workbook(students))],
        "answers": [_form_answers(school, day=2)],
        "admitted": [File(*new_list)],
        "cutoffs": [File("Điểm chuẩn.xlsx", _lowered_cutoffs())],
        "national": [File("Phổ điểm.csv", figures)],
    }


def _form_answers(school: School, day: int) -> File:
    """Every list has wishes in doubt, and one name in ten is cut short, so all of them wait."""
    wishes = "CNTT bách khoa HN\nBKA IT1\nsư phạm toán\nMarketing NEU\nquản trị kinh doanh FTU"
    sent = timezone.localtime() - timedelta(days=3 - day)
    rows = []
    for number, student in enumerate(school.students.filter(exam_year=YEAR).order_by("pk")):
        name = student.full_name if number % 10 else student.full_name.partition(" ")[2]
        rows.append([f"{sent:%Y/%m/%d %H:%M:%S}", name, student.class_name, wishes])
    headers = ["Dấu thời gian", "Họ và tên", "Lớp", "Nguyện vọng của em"]
    return File("Câu trả lời.csv", csv_text(headers, rows).encode())

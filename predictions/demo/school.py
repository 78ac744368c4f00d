"""Storing invented students."""

from collections.abc import Collection, Sequence

from predictions.demo.invented import TERMS, Period, Pupil
from students.models import Marks, School, Student

MID_GRADE_12: Period = (12, "mock", 1)
BEFORE_THE_EXAM: Period = (12, "mock", 2)
EXAM: Period = (12, "exam", 0)
SCHOOL_CAREER: list[Period] = [*TERMS[:-1], MID_GRADE_12, TERMS[-1], BEFORE_THE_EXAM, EXAM]


def store_cohort(school: School, pupils: Sequence[Pupil], until: Period = EXAM) -> list[Student]:
    """Store the pupils as they stood after the period `until`."""
    students = Student.objects.bulk_create(
        _student(school, pupil, grade=until[0]) for pupil in pupils
    )
    _store_marks(students, pupils, SCHOOL_CAREER[: SCHOOL_CAREER.index(until) + 1])
    return students


def store_results(students: Sequence[Student], pupils: Sequence[Pupil]) -> None:
    _store_marks(students, pupils, [EXAM])


def _store_marks(
    students: Sequence[Student], pupils: Sequence[Pupil], periods: Collection[Period]
) -> None:
    rows = []
    for student, pupil in zip(students, pupils, strict=True):
        for (grade, period, sitting), scores in pupil.marks.items():
            if (grade, period, sitting) not in periods:
                continue
            marks = Marks(
                school_id=student.school_id,
                student=student,
                grade=grade,
                period=period,
                sitting=sitting,
                scores=scores,
                class_name=f"{grade}{pupil.room}",
            )
            rows.append(marks)
    Marks.objects.bulk_create(rows, batch_size=2000)


def _student(school: School, pupil: Pupil, grade: int) -> Student:
    student = Student(
        school=school,
        exam_year=pupil.exam_year,
        full_name=pupil.full_name,
        class_name=f"{grade}{pupil.room}",
        birth_date=pupil.birth_date,
        school_code=pupil.code,
        electives=pupil.electives if grade == 12 else [],
        region=Student.Region.KV2,
    )
    student.index_name()
    return student

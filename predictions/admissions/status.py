"""From stored students to their chances and the state of their wish lists."""

from collections.abc import Iterable, Mapping

from predictions.admissions.advice.wishlist import WishStatus, review
from predictions.admissions.catalogue.core.snapshot import Catalogue
from predictions.admissions.catalogue.store import catalogue_for
from predictions.admissions.chances.assessment import Assessment, assess
from predictions.admissions.chances.candidate import Candidate
from predictions.admissions.models import Wish
from predictions.admissions.rulebook import rules_for
from predictions.admissions.rules import Rules
from predictions.scores.forest.outlook import Outlook
from students.models import School, Student
from students.queries import by_student


def wish_statuses(
    school: School, students: Iterable[Student], outlooks: Mapping[int, Outlook]
) -> dict[int, WishStatus]:
    """By student id. Without an outlook a list is checked, but gets no chances."""
    students = list(students)
    years = {student.exam_year for student in students}
    wishes = by_student(students, Wish.objects.all())
    settings = {year: (catalogue_for(school.pk, year), rules_for(school.pk, year)) for year in years}
    return {s.pk: _status(s, wishes[s.pk], outlooks.get(s.pk), *settings[s.exam_year]) for s in students}


def candidate_of(student: Student, outlook: Outlook | None) -> Candidate:
    """With no outlook, one that holds nothing but the student's electives."""
    outlook = outlook or Outlook(student.exam_year, {}, tuple(student.electives), student.language)
    return Candidate(outlook, student.region, student.priority_group, student.admission_bonus)


def assessment_of(candidate: Candidate, catalogue: Catalogue, rules: Rules) -> Assessment | None:
    """None until there are papers enough for a combination."""
    return assess(candidate, catalogue, rules) if len(candidate.outlook.sitting) >= 3 else None


def _status(
    student: Student, wishes: list[Wish], outlook: Outlook | None, catalogue: Catalogue, rules: Rules
) -> WishStatus:
    if not wishes:
        return WishStatus([])
    candidate, programmes = candidate_of(student, outlook), [wish.programme_in(catalogue) for wish in wishes]
    return review(programmes, rules, candidate.outlook, assessment_of(candidate, catalogue, rules))

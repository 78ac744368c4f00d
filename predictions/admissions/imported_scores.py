"""Test scores and certificates that come from a file, and taking them back."""

from collections.abc import Iterable, Mapping

from predictions.admissions.models import ImportedScore, Profile
from students.core.queries import rows_of
from students.models import Student
from students.signals import announce_change
from students.uploads.models import Upload


def stored_for(students: Iterable[Student]) -> dict[int, dict[str, float]]:
    """By student id, for those who have a profile."""
    return dict(rows_of(students, Profile.objects.values_list("student", "credentials")))


def store(upload: Upload, scores: Mapping[Student, Mapping[str, float]]) -> None:
    """Call inside `taking_turns`. A score of 0 removes the stored one.

    Unchanged scores are logged too, so that undoing an earlier import leaves them.
    """
    profiles = {profile.student_id: profile for profile in rows_of(scores, Profile.objects.all())}
    log = []
    for student, stated in scores.items():
        profile = profiles.get(student.pk) or Profile(school=upload.school, student=student)
        for kind, score in stated.items():
            before = profile.credentials.get(kind, 0)
            log.append(
                ImportedScore(upload=upload, student=student, kind=kind, before=before, after=score)
            )
            set_score(profile, kind, score)
        if stated:
            save_unless_empty(profile)
    ImportedScore.objects.bulk_create(log)
    announce_change(upload.school, list(scores), marks=False)


def undo(upload: Upload) -> int:
    """Returns how many scores stay, because someone has changed or imported them since."""
    kept, students = 0, set()
    for entry in (
        ImportedScore.objects.filter(upload=upload).select_related("student").order_by("-pk")
    ):
        students.add(entry.student)
        later = ImportedScore.objects.filter(
            student=entry.student, kind=entry.kind, pk__gt=entry.pk
        )
        profile = Profile.objects.filter(student=entry.student).first()
        profile = profile or Profile(school=upload.school, student=entry.student)
        if following := later.order_by("pk").first():
            kept += 1
            if following.before == entry.after:  # undoing that one must not bring this one back
                following.before = entry.before
                following.save(update_fields=["before"])
        elif profile.credentials.get(entry.kind, 0) == entry.after:
            set_score(profile, entry.kind, entry.before)
            save_unless_empty(profile)
        else:
            kept += 1
        entry.delete()
    if students:
        announce_change(upload.school, list(students), marks=False)
    return kept


def set_score(profile: Profile, kind: str, score: float) -> None:
    profile.credentials.pop(kind, None)
    if score:
        profile.credentials[kind] = score


def save_unless_empty(profile: Profile) -> None:
    """An empty profile would look like work on the student, whom an undo would then keep."""
    if profile.credentials or profile.answers or profile.filters or profile.intention:
        profile.save()
    elif profile.pk:
        profile.delete()

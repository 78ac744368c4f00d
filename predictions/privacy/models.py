from copy import copy

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from students.models import School, Student, User

NOTICE_VERSION = 1  # raise it when templates/privacy/_notice.html changes in substance


class Consent(models.Model):
    """One decision about forecasts, kept as evidence.

    The student's latest holds, and so does the guardian's.
    """

    class Giver(models.TextChoices):
        STUDENT = "student", _("The student")
        GUARDIAN = "guardian", _("A parent or guardian")
        BOTH = "both", _("The student and a parent or guardian")

    student = models.ForeignKey(Student, models.CASCADE, related_name="consents")
    agreed = models.BooleanField()
    given_by = models.CharField(_("Whose decision"), max_length=8, choices=Giver)
    # Empty when the student chose on the page.
    evidence = models.CharField(_("Evidence"), max_length=200, blank=True)
    recorded_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    notice_version = models.PositiveSmallIntegerField(default=NOTICE_VERSION)
    at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["-pk"]

    def copy_to(self, student: Student) -> None:
        twin = copy(self)
        twin.pk, twin.student = None, student
        twin.save()


class Trace(models.Model):
    """All that is left of an erased student or cohort: just enough to recognise them."""

    school = models.ForeignKey(School, models.CASCADE, related_name="traces")
    at = models.DateTimeField(default=timezone.now)
    # Not the secret key, which a backup leaves behind on the old computer.
    key = models.CharField(max_length=64)
    hashes = models.JSONField()  # see `traces`
    # False for a student who had opted out, and whom the restore of an older backup removed.
    erased = models.BooleanField(default=True)
    refused_by = models.CharField(max_length=8, choices=Consent.Giver, blank=True)
    cohort = models.PositiveSmallIntegerField(null=True)  # the exam year, if all of it was erased
    # The exam year, if nothing else is known of them.
    someone_of = models.PositiveSmallIntegerField(null=True)

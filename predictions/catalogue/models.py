"""What is stored on top of the built-in catalogue.

A row without a school is shared by the whole installation.
"""

from typing import TYPE_CHECKING, Any

from django.db import models

from predictions.catalogue.types import Fee, InstitutionCorrection
from students.models import School
from students.uploads.models import Upload

if TYPE_CHECKING:  # every command loads the models, and few need the rest
    from predictions.catalogue.snapshot import Catalogue
    from predictions.catalogue.types import Programme


class Published(models.Model):
    """A row of a published table.

    Rows are only added and deleted, and a later one overrides an earlier. So an undo has only to
    delete.
    """

    school = models.ForeignKey(School, models.CASCADE, null=True, related_name="+")
    upload = models.ForeignKey(Upload, models.SET_NULL, null=True, related_name="+")
    year = models.PositiveSmallIntegerField()
    university_code = models.CharField(max_length=20)
    source = models.TextField()

    class Meta:
        abstract = True


class StoredCutoff(Published):
    university_name = models.TextField()
    province = models.TextField()
    programme_code = models.TextField()
    programme_name = models.TextField()
    level = models.CharField(max_length=10)
    method = models.CharField(max_length=10)
    combinations = models.JSONField(default=list)
    score = models.FloatField(null=True)
    scale = models.PositiveSmallIntegerField(null=True)
    doubled = models.JSONField(default=list)
    note = models.TextField()


class StoredBand(Published):
    certificate = models.CharField(max_length=10)
    minimum = models.FloatField()
    mark = models.FloatField(null=True)
    bonus = models.FloatField(null=True)


class StoredCorrection(models.Model):
    """A `Correction`. Like cut-offs, these are only added and deleted, and the later wins."""

    school = models.ForeignKey(School, models.CASCADE, related_name="+")
    upload = models.ForeignKey(Upload, models.SET_NULL, null=True, related_name="+")
    university_code = models.CharField(max_length=20)
    university_name = models.TextField()
    programme_key = models.CharField(max_length=40)
    province = models.TextField()
    ownership = models.CharField(max_length=10)
    level = models.CharField(max_length=10)
    website = models.TextField()
    fee = models.JSONField(null=True)  # the fields of a `Fee`, by name

    @classmethod
    def of(
        cls, correction: InstitutionCorrection, school: School, upload: Upload | None
    ) -> "StoredCorrection":
        fee = correction.fee._asdict() if correction.fee else None
        return cls(school=school, upload=upload, **correction._asdict() | {"fee": fee})

    def correction(self) -> InstitutionCorrection:
        stored = InstitutionCorrection._make(
            getattr(self, name) for name in InstitutionCorrection._fields
        )
        return stored._replace(fee=Fee(**self.fee) if self.fee else None)


class HiddenCutoff(models.Model):
    """A row that one school deleted or replaced by hand.

    It stays hidden there, even if it is imported again.
    """

    school = models.ForeignKey(School, models.CASCADE, related_name="+")
    # Says where to look for a built-in row.
    university_code = models.CharField(max_length=20, default="")
    fingerprint = models.CharField(max_length=16)
    # The fingerprint of the row that the person changed or deleted, which had overridden this one
    # or is this one.
    # Empty if that row was typed in, and null if it is not known.
    because_of = models.CharField(max_length=16, null=True)  # noqa: DJ001


class Move(models.Model):
    """Keeps wishes on a programme that lives on under another key after an undo or a correction."""

    school = models.ForeignKey(School, models.CASCADE, related_name="+")
    old_key = models.CharField(max_length=40)
    new_key = models.CharField(max_length=40)


class Revision(models.Model):
    """Changes with every write.

    Random, because a counter would repeat itself after a rollback or a restore.
    """

    school = models.ForeignKey(School, models.CASCADE, null=True, related_name="+")
    token = models.CharField(max_length=32)


class ProgrammeReference(models.Model):
    """Points at a programme, and keeps its name in case an undo takes all its rows away."""

    programme_key = models.CharField(max_length=40, blank=True)
    programme_name = models.TextField(blank=True)
    university_code = models.CharField(max_length=20, blank=True)
    university_name = models.TextField(blank=True)

    class Meta:
        abstract = True

    @staticmethod
    def to(programme: "Programme") -> dict[str, Any]:
        return {
            "programme_key": programme.key,
            "programme_name": programme.name,
            "university_code": programme.university.code,
            "university_name": programme.university.name,
        }

    def programme_in(self, catalogue: "Catalogue") -> "Programme":
        return catalogue.recall(
            self.programme_key, self.programme_name, self.university_code, self.university_name
        )

    def codes_in(self, catalogue: "Catalogue") -> list[str]:
        """The university's and the programme's, as the ministry's portal asks for them."""
        if not (self.programme_key or self.university_code):
            return ["", ""]
        programme = self.programme_in(catalogue)
        return [programme.university.shown_code, programme.code]

from django.db import models

from students.models import School


class AdmittedList(models.Model):
    """One year's admitted candidates from one sheet."""

    school = models.ForeignKey(School, models.CASCADE, related_name="admitted_lists")
    name = models.TextField()
    year = models.PositiveSmallIntegerField(null=True)
    # These two count the candidates whom no later list replaces.
    size = models.PositiveIntegerField()
    enrolled = models.PositiveIntegerField(null=True)  # None for a list that awaits its outcomes
    headings = models.JSONField()
    # As uploaded, so that undoing a later upload brings replaced candidates back.
    content = models.JSONField()


class Replacement(models.Model):
    """The candidates of one list that a later list gives again."""

    old = models.ForeignKey(AdmittedList, models.CASCADE, related_name="replacements")
    new = models.ForeignKey(AdmittedList, models.CASCADE, related_name="replaces")
    positions = models.JSONField()  # in the old list


class ColumnChoice(models.Model):
    school = models.OneToOneField(School, models.CASCADE, related_name="+")
    score = models.TextField(blank=True)
    group = models.TextField(blank=True)
    ignored = models.JSONField(default=list)


class Forecast(models.Model):
    """Deleted as soon as the lists change, so that it is never outdated."""

    school = models.OneToOneField(School, models.CASCADE, related_name="+")
    made_at = models.DateTimeField(auto_now_add=True)
    summary = models.JSONField()
    evidence = models.JSONField(null=True)  # None when no column could be used


class Part(models.Model):
    """The whole list or one group of it, with all that a quota is worked out from."""

    forecast = models.ForeignKey(Forecast, models.CASCADE, related_name="parts")
    # 0 for the whole list, then groups from the largest down.
    number = models.PositiveSmallIntegerField()
    name = models.TextField()
    admitted = models.PositiveIntegerField()
    expected = models.FloatField()
    low = models.PositiveIntegerField()
    high = models.PositiveIntegerField()
    shocks = models.JSONField()  # see `Uncertainty.shocks`
    # One float64 for each candidate.
    chances = models.BinaryField()
    scores = models.BinaryField()

    class Meta:
        ordering = ["number"]

    @property
    def rate(self) -> float:
        return self.expected / self.admitted


class Candidate(models.Model):
    forecast = models.ForeignKey(Forecast, models.CASCADE, related_name="candidates")
    label = models.TextField()
    group = models.TextField()
    score = models.FloatField(null=True)
    chance = models.FloatField()
    search_text = models.TextField()

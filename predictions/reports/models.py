from django.db import models

from students.models import School


class ProvinceMean(models.Model):
    """As one import gave it. Earlier ones stay, for when a later one is undone."""

    school = models.ForeignKey(School, models.CASCADE, related_name="+")
    province = models.CharField(max_length=40)
    exam_year = models.PositiveSmallIntegerField()
    paper = models.CharField(max_length=30)
    mean = models.FloatField()

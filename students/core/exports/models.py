from functools import cached_property

from django.db import models

from students.core.exports.exporters import Exporter, exporter_of
from students.core.jobs.models import Job
from students.models import School, User


class Export(models.Model):
    """A file that someone has ordered. It is ready once its job is done."""

    school = models.ForeignKey(School, models.CASCADE, related_name="exports")
    user = models.ForeignKey(User, models.CASCADE, related_name="exports")
    kind = models.CharField(max_length=30)
    options = models.JSONField(default=dict)
    language = models.CharField(max_length=10)
    # The latest run. It is empty only inside the transaction that adds the row.
    job: Job = models.ForeignKey(  # type: ignore[assignment]
        Job, models.CASCADE, null=True, related_name="+"
    )
    is_outdated = models.BooleanField(default=False)  # something changed after its job began
    was_withdrawn = models.BooleanField(default=False)  # an earlier copy must not be handed out
    # The ids of the students in it, and of those among them who had opted out.
    listed = models.JSONField(default=list)
    opted_out = models.JSONField(default=list)

    @cached_property
    def exporter(self) -> Exporter:
        return exporter_of(self.kind)(self.school, self.user, self.options)

    @property
    def is_ready(self) -> bool:
        return self.job.state == Job.State.DONE


class ExportContent(models.Model):
    """In a table of its own, since SQLite rewrites a whole row to change one of its columns."""

    export = models.OneToOneField(Export, models.CASCADE, primary_key=True, related_name="+")
    content = models.BinaryField()

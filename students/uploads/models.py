from functools import cached_property
from typing import Any

from django.db import models
from django.utils import timezone
from django.utils.text import Truncator
from django.utils.translation import gettext_lazy as _

from students.core.jobs.models import Job
from students.models import School, User


class Upload(models.Model):
    """Files handed in together.

    Only a draft keeps its files and its preview, which may hold more than is stored.
    """

    class State(models.TextChoices):
        DRAFT = "draft", _("Not saved yet")
        COMMITTED = "committed", _("Imported")
        UNDONE = "undone", _("Undone")
        # These two stay only so that a page left open can say what happened.
        DISCARDED = "discarded", _("Discarded")
        EXPIRED = "expired", _("Expired")

    NEVER_SAVED = (State.DISCARDED, State.EXPIRED)

    school = models.ForeignKey(School, models.CASCADE, related_name="uploads")
    # None for a console command.
    user = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    kind = models.CharField(max_length=30)
    state = models.CharField(max_length=9, choices=State, default=State.DRAFT, db_index=True)
    file_names = models.JSONField(default=list)
    size = models.PositiveBigIntegerField(default=0)
    options = models.JSONField(default=dict)
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")  # the latest step
    # Each a label and a count, in a list since PostgreSQL reorders keys.
    counts = models.JSONField(default=list)
    preview = models.JSONField(null=True)
    tables = models.JSONField(null=True)  # a draft's columns, as `columns.survey` gives them
    # Of the plan on show; empty if it cannot be committed.
    digest = models.CharField(max_length=64, blank=True)
    remark = models.JSONField(null=True)  # a Message about the latest step
    undo_record = models.JSONField(null=True)
    created_at = models.DateTimeField(default=timezone.now)
    committed_at = models.DateTimeField(null=True)
    undone_at = models.DateTimeField(null=True)

    @property
    def is_draft(self) -> bool:
        return self.state == self.State.DRAFT

    @cached_property
    def detail(self) -> Any:
        """The importer's own part of the preview. A query may fetch it alone, under this name."""
        return self.preview and self.preview["detail"]

    @property
    def short_name(self) -> str:
        """Such as "12A1.xlsx, 12A2.xlsx (+3)"."""
        first_two = Truncator(", ".join(self.file_names[:2])).chars(70)
        more = len(self.file_names) - 2
        return f"{first_two} (+{more})" if more > 0 else first_two

    @property
    def is_busy(self) -> bool:
        return self.job is not None and not self.job.finished


class StoredFile(models.Model):
    upload = models.ForeignKey(Upload, models.CASCADE, related_name="files")
    name = models.CharField(max_length=255)
    content = models.BinaryField()

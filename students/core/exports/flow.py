"""A file's life: ordered, made by a job, outdated or withdrawn by later changes, and dropped."""

from collections.abc import Collection
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.db.models import QuerySet
from django.utils import timezone, translation

from students.core.exports.exporters import Options, exporter_of
from students.core.exports.models import Export, ExportContent
from students.core.jobs import queue
from students.core.jobs.models import Job
from students.core.jobs.runner import Work
from students.core.messages import InputError, gettext_noop
from students.models import School, User
from students.signals import taking_turns

JOB = "export"
KEPT_FOR = timedelta(hours=12)
NOT_ALLOWED = gettext_noop("Your account may no longer download this file.")


def exports_of(school: School) -> QuerySet[Export]:
    """The latest order first."""
    return school.exports.select_related("user", "job").order_by("-job")


def up_to_date(school: School, user: User, kind: str, options: Options) -> Export | None:
    """The user's ready file of this kind, if it is the same one and nothing has changed since."""
    ready = exports_of(school).filter(job__state=Job.State.DONE, is_outdated=False)
    for export in ready.filter(user=user, kind=kind, language=_language()):
        if export.options == options:
            return export
    return None


def order(school: School, user: User, kind: str, options: Options) -> Export:
    """A second click joins the job that is already making the same file."""
    language = _language()
    export = Export(school=school, user=user, kind=kind, options=options, language=language)
    with taking_turns(school):
        user.exports.filter(job__state=Job.State.FAILED).delete()  # their reasons have been shown
        for earlier in exports_of(school).filter(user=user, kind=kind):
            if (earlier.options, earlier.language) == (options, language):
                export = earlier
            elif export.exporter.replaces(earlier.options):
                earlier.delete()
        if export.pk is None:
            export.save()
        elif not (export.job.finished or export.is_outdated):
            return export
        _queue(export, was_withdrawn=False)
    return export


def make(work: Work) -> None:
    """The job. It does nothing for a file that has since been dropped or ordered again."""
    school = work.job.school
    due = exports_of(school).filter(job=work.job)
    # A change made before this lock is in the file, and one made after it marks the file.
    with taking_turns(school):
        if (export := due.first()) is None:
            return
        exporter = export.exporter
        if not exporter.is_allowed():
            raise InputError(NOT_ALLOWED)
        due.update(
            is_outdated=False,
            listed=[student.pk for student in exporter.listed],
            opted_out=[student.pk for student in exporter.listed if student.opted_out],
        )
    work.report(1, gettext_noop("Writing the file"))
    scope, cautions = exporter.scope(), exporter.cautions()
    with translation.override(export.language):
        content = exporter.content(work.report)
        file_name = exporter.file_name()
    with work.publishing(), taking_turns(school):
        if due.exists():
            ExportContent.objects.create(export=export, content=content)
            work.result = {
                "file_name": file_name,
                "scope": scope and scope.to_json(),
                "cautions": [caution.to_json() for caution in cautions],
            }


def mark_outdated(school: School, student_ids: Collection[int] | None, **_: Any) -> None:
    """It hears of every announced change. Call it after any other change that a file can show.

    The file is not made again unasked, since on results day some wish changes every moment.
    """
    changed = None if student_ids is None else set(student_ids)
    current = school.exports.filter(is_outdated=False)
    outdated = []
    for pk, kind, listed in current.values_list("pk", "kind", "listed"):
        if exporter_of(kind).is_outdated_by(changed, set(listed)):
            outdated.append(pk)
    if outdated:
        current.filter(pk__in=outdated).update(is_outdated=True)


def withdraw_forbidden(school: School, **_: Any) -> None:
    for export in exports_of(school).exclude(listed=[]):
        review(export)


def review(export: Export) -> None:
    """Compare the students in a file with those whom it would list now.

    If one has left it or opted out, it is deleted and made again. If one has joined, it is
    outdated.
    """
    opted_out_now = dict(export.exporter.students().values_list("pk", "opted_out"))
    had_opted_out = set(export.opted_out)
    for pk in export.listed:
        if pk not in opted_out_now or (opted_out_now[pk] and pk not in had_opted_out):
            with taking_turns(export.school):
                _queue(export, was_withdrawn=True)
            return
    if len(opted_out_now) > len(export.listed) and not export.is_outdated:
        export.is_outdated = True
        Export.objects.filter(pk=export.pk).update(is_outdated=True)


def drop_old(**_: Any) -> None:
    old = Export.objects.filter(job__finished_at__lt=timezone.now() - KEPT_FOR)
    if old.exists():  # reading first keeps an idle sweep from taking SQLite's write lock
        old.delete()


def _language() -> str:
    return translation.get_language() or settings.LANGUAGE_CODE


def _queue(export: Export, was_withdrawn: bool) -> None:
    ExportContent.objects.filter(export=export).delete()
    export.job = queue.enqueue(export.school, JOB, {"export": export.pk}, export.user)
    Export.objects.filter(pk=export.pk).update(
        job=export.job, was_withdrawn=was_withdrawn, is_outdated=False, listed=[], opted_out=[]
    )

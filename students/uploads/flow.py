"""The one flow of upload, preview, commit and undo."""

import hashlib
import json
from collections.abc import Callable, Collection, Iterable, Sequence
from datetime import timedelta
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from students.core import audit
from students.core.exports.models import Export
from students.core.jobs import queue, runner
from students.core.messages import InputError, Message, Report, gettext_noop, report_nothing
from students.models import School, User
from students.signals import taking_turns
from students.tables.grids import File
from students.uploads import columns
from students.uploads.importers import Plan, importer_of
from students.uploads.models import StoredFile, Upload

JOB = "upload"
MAX_FILES = 100  # Django refuses a request with more
MAX_MIB = 200
# Up to this size a step takes about a second, so it does not wait for a worker.
QUICK_BYTES = 1 << 20
MOST_SHOWN = 1000  # problems, and changes
DRAFTS_LAST = timedelta(days=2)
_NO_PREVIEW: dict[str, Any] = {"preview": None, "tables": None, "counts": [], "digest": ""}
CHANGED = Message(
    gettext_noop(
        "The data changed after this preview was made, so nothing was saved. Check it again."
    )
)


def check_size(sizes: Collection[int]) -> None:
    if not sizes:
        raise InputError(gettext_noop("Choose at least one file."))
    if len(sizes) > MAX_FILES or sum(sizes) > MAX_MIB << 20:
        raise InputError(
            gettext_noop(
                "One upload takes at most %(files)s files and %(size)s MB. Send them in parts."
            ),
            files=MAX_FILES,
            size=MAX_MIB,
        )


def start(
    school: School,
    user: User,
    kind: str,
    files: Sequence[File],
    options: dict[str, Any] | None = None,
) -> Upload:
    """Keep the files as a draft, and prepare its preview."""
    check_size([len(file.content) for file in files])
    with transaction.atomic():
        upload = _new_upload(school, user, kind, files, options)
        upload.save()
        for file in files:
            upload.files.create(name=file.name, content=file.content)
    _start_step(upload, user, "preview")
    return upload


def revise(upload: Upload, user: User, options: dict[str, Any]) -> None:
    """Change some options, and prepare the preview again."""
    Upload.objects.filter(pk=upload.pk, state=Upload.State.DRAFT).update(
        options=upload.options | options, digest=""
    )
    drop_exports([upload.pk])
    _start_step(upload, user, "preview")


def preview_again(upload: Upload, remark: Message | None) -> None:
    """Call after changing a draft's files. A step that is still reading the old ones is dropped."""
    job = queue.enqueue(
        upload.school, JOB, {"upload": upload.pk, "step": "preview", "keeps_remark": True}
    )
    Upload.objects.filter(pk=upload.pk).update(
        job=job, remark=remark and remark.to_json(), **_NO_PREVIEW
    )


def commit(upload: Upload, user: User, digest: str) -> None:
    """Store the plan, if it is still the one with that digest."""
    _start_step(upload, user, "commit", digest=digest)


def undo(upload: Upload, user: User) -> None:
    _start_step(upload, user, "undo")


def discard(upload: Upload) -> bool:
    """False if it was no longer a draft."""
    return _abandon(Upload.objects.filter(pk=upload.pk), Upload.State.DISCARDED) > 0


def import_now(
    school: School,
    kind: str,
    files: Sequence[File],
    options: dict[str, Any],
    report: Report = report_nothing,
) -> Plan:
    """For commands: read and commit with no preview.

    The import can be undone from the pages like any other.
    """
    upload, importer = _new_upload(school, None, kind, files, options), importer_of(kind)
    reading = importer.read(upload, files, report)
    with taking_turns(school):
        plan = importer.plan(upload, reading)
        if plan.store:
            upload.save()
            _store(upload, plan, plan.store)
    return plan


def files_of(upload: Upload) -> list[File]:
    stored = upload.files.order_by("pk").values_list("name", "content")
    return [File(name, bytes(content)) for name, content in stored]


def drop_exports(upload_ids: Iterable[int]) -> None:
    """The files made from these drafts, such as a marked copy, which repeat their rows."""
    Export.objects.filter(options__upload__in=list(upload_ids)).delete()


def drop_old_drafts(**_: Any) -> None:
    old = Upload.objects.filter(
        state=Upload.State.DRAFT, created_at__lt=timezone.now() - DRAFTS_LAST
    )
    if old.exists():  # reading first keeps an idle sweep from taking SQLite's write lock
        _abandon(old, Upload.State.EXPIRED)


def run_step(work: runner.Work) -> None:
    """The job. A step that was overtaken, as by a second click, does nothing."""
    payload = work.job.payload
    state = Upload.State.COMMITTED if payload["step"] == "undo" else Upload.State.DRAFT
    due = Upload.objects.filter(pk=payload["upload"], state=state, job=work.job)
    if (upload := due.first()) is None:
        return
    if upload.is_draft:
        work.report(5, gettext_noop("Reading the files"))
        files = files_of(upload)
        vocabulary = importer_of(upload.kind).vocabulary
        # Before reading, since a file that is refused is the one whose columns need explaining.
        if vocabulary and upload.tables is None:
            due.update(tables=json.loads(_as_json(columns.survey(files, vocabulary))))
        reading = importer_of(upload.kind).read(upload, files, work.report)
        work.report(70, gettext_noop("Comparing with what is stored"))
    if payload["step"] == "preview":
        plan = importer_of(upload.kind).plan(upload, reading)
        remark = upload.remark if payload.get("keeps_remark") else None
        with work.publishing():
            due.update(**_preview_fields(plan), remark=remark)
        return
    with taking_turns(upload.school), work.publishing():
        if (upload := due.select_for_update().first()) is None:
            return
        if upload.is_draft:
            _commit(upload, work.job.user, reading, payload["digest"])
        else:
            _undo(upload, work.job.user)


def _new_upload(
    school: School,
    user: User | None,
    kind: str,
    files: Sequence[File],
    options: dict[str, Any] | None,
) -> Upload:
    names, size = [file.name for file in files], sum(len(file.content) for file in files)
    return Upload(
        school=school, user=user, kind=kind, file_names=names, size=size, options=options or {}
    )


def _start_step(upload: Upload, user: User, step: str, **payload: str) -> None:
    is_quick = upload.size <= QUICK_BYTES
    submit = queue.add if is_quick else queue.enqueue
    with transaction.atomic():
        job = submit(upload.school, JOB, {"upload": upload.pk, "step": step, **payload}, user)
        Upload.objects.filter(pk=upload.pk).update(job=job)
    if is_quick:
        runner.run(job.pk)


@transaction.atomic
def _abandon(uploads: QuerySet[Upload], state: Upload.State) -> int:
    drop_exports(uploads.values_list("pk", flat=True))
    count = uploads.filter(state=Upload.State.DRAFT).update(
        state=state, options={}, remark=None, job=None, **_NO_PREVIEW
    )
    StoredFile.objects.filter(upload__state=state).delete()
    return count


def _commit(upload: Upload, user: User | None, reading: Any, digest: str) -> None:
    plan = importer_of(upload.kind).plan(upload, reading)
    if plan.store and _digest(plan) == digest:
        upload.user = user
        _store(upload, plan, plan.store)
    else:
        # If the request came from an older preview, its sender has not yet seen the remark.
        unseen = upload.remark if digest != upload.digest else None
        Upload.objects.filter(pk=upload.pk).update(
            **_preview_fields(plan), remark=unseen or CHANGED.to_json()
        )
        drop_exports([upload.pk])


def _store(upload: Upload, plan: Plan, store: Callable[[], Any]) -> None:
    upload.state, upload.committed_at = Upload.State.COMMITTED, timezone.now()
    upload.undo_record = store()
    upload.counts, upload.digest = _counts(plan), ""
    upload.preview = upload.tables = upload.remark = None
    upload.save()
    StoredFile.objects.filter(upload=upload).delete()
    drop_exports([upload.pk])
    audit.record(upload.school, upload.user, audit.Action.IMPORT, _described(upload))


def _undo(upload: Upload, user: User | None) -> None:
    remark = importer_of(upload.kind).undo(upload, upload.undo_record)
    upload.state, upload.undone_at = Upload.State.UNDONE, timezone.now()
    upload.undo_record, upload.remark = None, remark and remark.to_json()
    upload.save()
    audit.record(upload.school, user, audit.Action.UNDO, _described(upload))


def _described(upload: Upload) -> Message:
    title = Message(importer_of(upload.kind).title)
    return Message(
        gettext_noop("%(title)s, upload %(number)s"), {"title": title, "number": upload.pk}
    )


def _preview_fields(plan: Plan) -> dict[str, Any]:
    preview = {
        "problems": plan.problems[:MOST_SHOWN],
        "problem_count": len(plan.problems),
        "columns": plan.columns,
        "rows": plan.rows[:MOST_SHOWN],
        "row_count": len(plan.rows),
        "detail": plan.detail,
    }
    digest = _digest(plan) if plan.store else ""
    return {"preview": json.loads(_as_json(preview)), "counts": _counts(plan), "digest": digest}


def _digest(plan: Plan) -> str:
    parts = [plan.counts, plan.problems, plan.checksum or plan.rows, plan.detail]
    return hashlib.sha256(_as_json(parts).encode()).hexdigest()


def _as_json(value: Any) -> str:
    text = json.dumps(value, default=Message.to_json, ensure_ascii=False)
    # PostgreSQL cannot store the NUL character, which a damaged cell may hold.
    return text.replace("\\u0000", "\\ufffd")


def _counts(plan: Plan) -> list[dict[str, Any]]:
    return [{"label": label, "count": count} for label, count in plan.counts.items()]

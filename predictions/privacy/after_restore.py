"""A restore must not undo what families asked for since the backup was made.

If a student was erased on Tuesday and Monday's backup is restored, they are erased again. The same
goes for opt-outs, holds and hidden forecasts.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import chain

from django.db.models import Max

from predictions.privacy import erasure, traces
from predictions.privacy.consent import refused_by
from predictions.privacy.models import Trace
from predictions.situation import holds
from predictions.situation.models import is_held
from students.core import audit
from students.core.messages import Message, gettext_noop
from students.models import School, Student
from students.signals import withdrawn

ERASED_AGAIN = gettext_noop("Students who stay erased: %(count)s.")
STILL_OUT = gettext_noop("Opt-outs that were kept: %(count)s.")
STILL_HELD = gettext_noop("Students who stay held back: %(count)s.")
STILL_HIDDEN = gettext_noop("Forecasts that stay hidden until they are released again: %(count)s.")
UNKNOWN = gettext_noop(
    "Earlier erasures that left no trace of whose they were: %(count)s. Erase those students again."
)
CAME_BACK = gettext_noop(
    "Students who came back with the backup: %(count)s. The audit log lists them."
)


class PrivacyRequests:
    """Read from a school before a restore, and applied to its restored students afterwards."""

    def __init__(self, school: School) -> None:
        self._traces = list(school.traces.all())
        self._today = list(school.students.annotate(is_held=is_held()).prefetch_related("aliases"))
        self._last_release = _last_release(school)
        self._refusing = list(
            school.students.filter(opted_out=True).prefetch_related("aliases", "consents")
        )

    def put_back(self, school: School, made_here: bool) -> dict[str, int]:
        restored = _Restored(school, self._today, made_here)
        later = self._keep_traces(school)
        erased = _erase_again(school, restored, [trace for trace in later if trace.erased])
        unnamed = [trace for trace in later if trace.someone_of]
        found, unknown = _erase_the_unnamed(school, restored, unnamed)
        opted_out = _refuse_for_those_returning(school, restored, later)
        for student in self._refusing:
            opted_out += _keep_refusal(school, student, restored.records_of(student))
        held = restored.all_records_of(student for student in self._today if student.is_held)
        returned = restored.returning if made_here else []
        for student in returned:
            _log(school, audit.Action.BACKUP, gettext_noop("Brought back by a restore"), student)
        counts = {
            ERASED_AGAIN: erased + found,
            UNKNOWN: unknown,
            STILL_OUT: opted_out,
            CAME_BACK: len(returned),
        }
        counts[STILL_HELD] = holds.hold(school, school.students.filter(pk__in=held))
        counts[STILL_HIDDEN] = self._hide_again(school, restored)
        withdrawn.send(School, school=school)
        return counts

    def _hide_again(self, school: School, restored: "_Restored") -> int:
        """Hides the forecasts that are hidden today.

        Not if the backup has the later decision, as when a restore is itself being undone.
        """
        if not restored.made_here or self._last_release <= _last_release(school):
            return 0
        hidden = restored.all_records_of(student for student in self._today if not student.released)
        if count := school.students.filter(pk__in=hidden, released=True).update(released=False):
            audit.record(
                school, None, audit.Action.RELEASE, Message(STILL_HIDDEN, {"count": count})
            )
        return count

    def _keep_traces(self, school: School) -> list[Trace]:
        """Stores the traces that the backup lacked, and returns them."""
        known = {(trace.at, tuple(trace.hashes)) for trace in school.traces.all()}
        later = [trace for trace in self._traces if (trace.at, tuple(trace.hashes)) not in known]
        for trace in later:
            trace.pk, trace.school = None, school
        return Trace.objects.bulk_create(later)


class _Restored:
    """The backup's students.

    Those who are still here today are never taken for anyone else, such as a twin.
    """

    def __init__(self, school: School, today: Sequence[Student], made_here: bool) -> None:
        self._today, self.made_here = today, made_here
        here: traces.Clues = set()
        for student in today:
            here |= traces.record_clues(student)
        self.returning: list[Student] = []  # in the backup, and not in the school today
        self._erased: set[Student] = set()
        self._by_clue: dict[str, list[Student]] = defaultdict(list)
        for student in school.students.all():
            clues = traces.record_clues(student, made_here)
            if clues.isdisjoint(here):
                self.returning.append(student)
                clues = self.clues_to(student)
            for clue in clues:
                self._by_clue[clue].append(student)

    def clues_to(self, student: Student) -> traces.Clues:
        """What may lead from a record in the backup to today's record of the same student.

        One that has only a name, and is gone today, was merged into a namesake or imported afresh.
        """
        by_name = traces.hints(student.exam_year, student) if self.made_here else set()
        return traces.record_clues(student, self.made_here) | (traces.proofs(student) or by_name)

    def records_of(self, today: Student) -> set[Student]:
        """More than one if records were merged since."""
        records: set[Student] = set()
        for clue in traces.all_clues(today):
            records.update(self._by_clue.get(clue, []))
        return records - self._erased

    def all_records_of(self, today: Iterable[Student]) -> set[int]:
        ids: set[int] = set()
        for student in today:
            ids.update(record.pk for record in self.records_of(student))
        return ids

    def vanished(self) -> list[Student]:
        """Those who return, and were not merged into anyone."""
        merged = self.all_records_of(self._today)
        return [student for student in self.returning if student.pk not in merged]

    def forget(self, erased: list[Student]) -> None:
        self._erased.update(erased)
        self.returning = [student for student in self.returning if student not in self._erased]


def _erase_again(school: School, restored: _Restored, erasures: list[Trace]) -> int:
    index = traces.Index(erasures)
    found = {student.pk: index.find(restored.clues_to(student)) for student in restored.returning}
    # In a backup from elsewhere, an erased cohort counts only if one of its students is recognised.
    certain = erasures if restored.made_here else chain.from_iterable(found.values())
    cohorts = {trace.cohort for trace in certain if trace.cohort}
    erased = [
        student
        for student in restored.returning
        if found[student.pk] or student.exam_year in cohorts
    ]
    for exam_year in cohorts:
        erasure.forget_cohort(school, exam_year)
    return _remove(school, restored, erased)


def _erase_the_unnamed(
    school: School, restored: _Restored, erasures: list[Trace]
) -> tuple[int, int]:
    """For erasures of which only the cohort is known.

    If two students were erased from 2026, and the backup has two more of 2026 than the school has
    today, those are the two. Returns how many were found so, and how many were not.
    """
    found = unknown = 0
    for exam_year in {trace.someone_of for trace in erasures}:
        unnamed = [trace.pk for trace in erasures if trace.someone_of == exam_year]
        vanished = [student for student in restored.vanished() if student.exam_year == exam_year]
        if restored.made_here and len(vanished) <= len(unnamed):
            erasure.leave_traces(
                school, school.students.filter(pk__in=[student.pk for student in vanished])
            )
            school.traces.filter(pk__in=unnamed[: len(vanished)]).delete()
            found += _remove(school, restored, vanished)
        elif vanished:
            unknown += len(unnamed)
    return found, unknown


def _remove(school: School, restored: _Restored, erased: list[Student]) -> int:
    if erased:
        erasure.remove(school, school.students.filter(pk__in=[student.pk for student in erased]))
        audit.record(
            school, None, audit.Action.ERASE, Message(ERASED_AGAIN, {"count": len(erased)})
        )
        restored.forget(erased)
    return len(erased)


def _refuse_for_those_returning(school: School, restored: _Restored, later: list[Trace]) -> int:
    """For students who opted out, and whom an earlier restore of an older backup then removed."""
    index, count = traces.Index(later), 0
    for student in restored.returning:
        if not student.opted_out and traces.put_refusal_back(
            student, index.find(restored.clues_to(student))
        ):
            _log_refusal(school, student)
            count += 1
    return count


def _keep_refusal(school: School, today: Student, records: set[Student]) -> int:
    """Gives the number of records that it switched off.

    With no record to carry it, the refusal leaves a trace.
    """
    if not records:
        traces.leave(school, traces.all_clues(today), erased=False, refused_by=refused_by(today))
    count = 0
    for record in records:
        is_news = _copy_later_decisions(today, record) or not today.consents.all()
        if is_news and school.students.filter(pk=record.pk, opted_out=False).update(opted_out=True):
            _log_refusal(school, record)
            count += 1
    return count


def _copy_later_decisions(today: Student, record: Student) -> bool:
    known = set(record.consents.values_list("at", flat=True))
    later = [decision for decision in today.consents.all() if decision.at not in known]
    for decision in reversed(later):
        decision.recorded_by = record.school.users.filter(pk=decision.recorded_by_id or 0).first()
        decision.copy_to(record)
    return bool(later)


def _last_release(school: School) -> int:
    """The audit log's number for the latest releasing or hiding."""
    return school.audit_events.filter(action=audit.Action.RELEASE).aggregate(
        last=Max("pk", default=0)
    )["last"]


def _log_refusal(school: School, student: Student) -> None:
    _log(
        school,
        audit.Action.CONSENT,
        gettext_noop("An opt-out made after the backup was kept"),
        student,
    )


def _log(school: School, action: audit.Action, what: str, student: Student) -> None:
    audit.record(school, None, action, Message(what), student)

"""A form's answers, through the shared flow of preview, commit and undo."""

from collections.abc import Collection, Iterator, Sequence
from typing import Any

from django import forms
from django.http import QueryDict
from django.utils import timezone

from predictions.answers import ledger, parsing, senders, topics
from predictions.answers.forms import ReadingForm
from predictions.answers.models import Answer, Response
from predictions.answers.reading import VOCABULARY, FormRow, FormRows, read_export
from predictions.catalogue.store import catalogue_for
from students import rights, years
from students.access import STAFF, visible_students
from students.core.messages import Message, Report, gettext_noop, locating
from students.grades.column_mapping import mapping_for
from students.models import Student
from students.tables.grids import File
from students.uploads.importers import Cell, Importer, Plan
from students.uploads.models import Upload

COLUMNS = [
    gettext_noop("Full name"),
    gettext_noop("Class"),
    gettext_noop("Item"),
    gettext_noop("Stored now"),
    gettext_noop("In the form"),
    gettext_noop("On saving"),
]
STORED = Message(gettext_noop("Is stored"))
UNKNOWN_SENDER = Message(gettext_noop("Waits: which student is this?"))
UNKNOWN_PROGRAMME = Message(gettext_noop("Waits: which programme is meant?"))
WAS_EDITED = Message(gettext_noop("Waits: something else was entered here"))
ERASED = Message(gettext_noop("This row may be from a student who was erased, and was left out."))
OTHER_CLASS = Message(gettext_noop("This student is not in your class, so the row was left out."))
KEPT = gettext_noop("Kept because of later edits: %(count)s.")


class AnswersImporter(Importer):
    title = gettext_noop("Form answers")
    roles = STAFF
    home = "answers:index"
    vocabulary = VOCABULARY

    def read(self, upload: Upload, files: Sequence[File], report: Report) -> FormRows:
        whole, now, mapping = FormRows(), timezone.localtime(upload.created_at), mapping_for(upload)
        for file in files:
            with locating(file.name):
                export = read_export(file.content, now, upload.options, mapping)
            whole.rows += [row._replace(where=row.where.at(file.name)) for row in export.rows]
            whole.problems += [problem.at(file.name) for problem in export.problems]
        whole.rows.sort(key=lambda row: row.answered_at)
        _look_up_programmes(upload, whole.rows, report)
        return whole

    def form(self, upload: Upload, data: QueryDict | None) -> forms.BaseForm:
        return ReadingForm(data, initial=upload.options)

    def plan(self, upload: Upload, reading: FormRows) -> Plan:
        return _Planner(upload, reading).plan()

    def undo(self, upload: Upload, record: Any) -> Message | None:
        kept = ledger.undo(upload)
        return Message(KEPT, {"count": kept}) if kept else None

    def may_list(self, draft: Upload, exam_years: Collection[int]) -> bool:
        return True


def _stored_responses(upload: Upload) -> dict[str, int]:
    return dict(upload.school.form_responses.values_list("fingerprint", "pk"))


def _look_up_programmes(upload: Upload, rows: list[FormRow], report: Report) -> None:
    """The slow part, done here so that the plan finds the matches ready under the school's lock."""
    stored, possible = _stored_responses(upload), years.of_cohorts(timezone.localdate())
    catalogues = {}
    for done, row in enumerate(rows):
        texts = parsing.programme_texts(row.typed)
        if not texts or row.fingerprint in stored or row.exam_year not in possible:
            continue
        if row.exam_year not in catalogues:
            catalogues[row.exam_year] = catalogue_for(upload.school_id, row.exam_year)
        for text in texts:
            parsing.match(catalogues[row.exam_year], text)
        if done % 50 == 0:
            report(10 + 60 * done / len(rows), gettext_noop("Looking up programmes"))


class _Planner:
    def __init__(self, upload: Upload, export: FormRows) -> None:
        self.upload, self.school = upload, upload.school
        self.problems = list(export.problems)
        self.responses: list[Response] = []
        stored = _stored_responses(upload)
        rows = {row.fingerprint: row for row in export.rows}  # two files may hold the same row
        self.repeated = [stored[fingerprint] for fingerprint in rows if fingerprint in stored]
        new_rows = [row for row in rows.values() if row.fingerprint not in stored]
        ids = senders.identify(self.school, new_rows)
        visible = visible_students(upload.user) if upload.user else self.school.students.all()
        students = visible.in_bulk(set(ids) - {None})
        self.ledger = ledger.Ledger(students.values())
        was_erased = rights.erased_from(self.school)
        for row, pk in zip(new_rows, ids, strict=True):
            may_be_erased = was_erased(row.exam_year, row.identity)
            if may_be_erased and pk is None:
                self.problems.append(ERASED.at(row.where))
            elif pk is not None and pk not in students:
                self.problems.append(OTHER_CLASS.at(row.where))
            elif may_be_erased and not (row.identity.has_codes or row.identity.birth_date):
                self._add(row, None)  # the name alone now leads to the namesake who is left
            else:
                self._add(row, students.get(pk))

    def plan(self) -> Plan:
        waiting, changes = list(self._waiting_lines()), list(self._changed_lines())
        counts = {
            gettext_noop("New responses"): len(self.responses),
            gettext_noop("Responses already stored"): len(self.repeated),
            gettext_noop("Changes"): len(changes),
            gettext_noop("To be settled"): len(waiting),
        }
        store = self._store if self.responses else None
        return Plan(store, counts, self.problems, COLUMNS, changes + waiting)

    def _add(self, row: FormRow, student: Student | None) -> None:
        response = Response(
            school=self.school,
            fingerprint=row.fingerprint,
            student=student,
            exam_year=row.exam_year,
            sender=senders.sender_of(row),
            typed=row.typed,
            answered_at=row.answered_at,
        )
        self.responses.append(response)
        if student:
            for problem in self.ledger.add(student, response):
                self.problems.append(problem.at(student.full_name).at(row.where))

    def _store(self) -> None:
        Response.objects.bulk_create(self.responses)
        self.upload.form_responses.add(*self.responses, *self.repeated)
        self.ledger.save(self.upload)

    def _changed_lines(self) -> Iterator[list[Cell]]:
        for student, values in self.ledger.to_write.items():
            for topic, value in values.items():
                if not topics.are_same(topic, self.ledger.stored[student.pk].get(topic), value):
                    yield self._line(student, topic, topics.in_words(topic, value), STORED)

    def _waiting_lines(self) -> Iterator[list[Cell]]:
        for response in self.responses:
            if response.student is None:
                name, class_name = response.sender["full_name"], response.sender["class_name"]
                asked = Message.listing(topics.NAMES[topic] for topic in response.typed)
                yield [name or response.sender_label, class_name, asked, None, None, UNKNOWN_SENDER]
        latest = {(student, answer.topic): answer for student, answer in self.ledger.offered}
        for (student, topic), answer in latest.items():
            if answer.state == Answer.State.WAITING:
                reason = UNKNOWN_PROGRAMME if answer.doubts else WAS_EDITED
                offered = topics.in_words(topic, answer.value, answer.doubts)
                yield self._line(student, topic, offered, reason)

    def _line(
        self, student: Student, topic: str, offered: Cell, what_happens: Message
    ) -> list[Cell]:
        stored = topics.in_words(topic, self.ledger.stored[student.pk].get(topic))
        who = [student.full_name, student.class_name]
        return [*who, Message(topics.NAMES[topic]), stored, offered, what_happens]

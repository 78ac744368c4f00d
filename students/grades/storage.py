"""Loads the register from the database and saves it, many students to a query."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import orjson
from django.db.models import QuerySet, TextField
from django.db.models.functions import Cast

from students.core.queries import batches
from students.curriculum import ABSENT
from students.grades import bulk, relations, steps
from students.grades.matching import history
from students.grades.matching.history import Step
from students.grades.matching.register import BLANK_DETAILS, Alias, Person, Provenance, Register
from students.grades.matching.rows import STATED, Identity, Slot, Values
from students.grades.models import KnownAlias, LoggedStep
from students.models import Marks, Student, User
from students.uploads.models import Upload

_PERIOD = ("grade", "period", "sitting")
_STUDENT = (*BLANK_DETAILS, "search_text", "sort_key")
_NOT_STATED = tuple(None if name == "average" else "" for name in STATED)


class StoredRegister(Register):
    def __init__(self, students: QuerySet[Student]) -> None:
        self._students = students
        self._logs: dict[int, steps.Log] = {}
        self._edited_unlogged: set[int | None] = set()
        stored = students.order_by("pk").values_list("pk", *BLANK_DETAILS)
        people = {pk: Person(pk, _details(values), self._recall) for pk, *values in stored}
        for alias in KnownAlias.objects.filter(student__in=students).order_by("pk"):
            if person := people.get(alias.student_id):
                person.aliases.append(
                    Alias(alias.exam_year, Identity(**alias.identity), alias.until)
                )
        super().__init__(people.values(), self._load_marks)

    def steps_of(self, person: Person) -> list[Step]:
        year = person.stored.details["exam_year"]
        if year not in self._logs:
            self._logs[year] = steps.Log(self._students.filter(exam_year=year))
        return self._logs[year].steps_of(person.pk)

    def explained_steps(self) -> dict[Person, list[Step]]:
        """Everyone's steps, completed so that they give the stored record.

        What was missing is logged.
        """
        found, missing = {}, []
        for person in self.load_all().people:
            own = self.steps_of(person)
            last = Step(changes=history.unexplained(own, history.replay(own), person.stored))
            found[person] = [*own, last] if last.changes else own
            missing.append((person.pk, last))
        steps.append(missing)
        self._logs.clear()
        return found

    def save(self, school_id: int, upload: Upload | None) -> None:
        """Write what rows and edits have changed, and log them. Call under the school's lock."""
        people = [person for person in self.people if person.rows or person.edits]
        unlogged = {
            *self._students.filter(steps=None).values_list("pk", flat=True),
            *self._edited_unlogged,
        }
        for batch in batches(person.pk for person in people if person.pk and person.pk in unlogged):
            log_edits(Student.objects.filter(pk__in=batch))
        save_people(school_id, people)
        source = upload.pk if upload else None
        steps.append(
            (person.pk, Step(upload=source, changes=person.edits))
            for person in people
            if person.edits
        )
        steps.append((person.pk, Step(upload=source, rows=person.rows)) for person in people)
        aliases = []
        for person in people:
            for alias in person.new_aliases:
                aliases.append(
                    KnownAlias(student_id=person.pk, upload=upload, **alias.stored_fields())
                )
        KnownAlias.objects.bulk_create(aliases)

    def _load_marks(self, exam_year: int) -> None:
        """A preview takes no lock, so a student may have come since the register was made."""
        cohort = self._students.filter(exam_year=exam_year)
        for pk, slot, values in _marks_of(cohort):
            if person := self.by_pk.get(pk):
                person.load(slot, values)
        typed = LoggedStep.objects.filter(student__in=cohort, kind=LoggedStep.Kind.VALUES)
        for pk, content in typed.values_list("student", "content"):
            if person := self.by_pk.get(pk):
                person.emptied |= history.emptied_by(steps.changes_in(content))

    def _recall(self, person: Person) -> Provenance:
        own = self.steps_of(person)
        replayed = history.replay(own)
        if unlogged := history.unexplained(own, replayed, person.stored):
            replayed.past.note(unlogged)
            self._edited_unlogged.add(person.pk)
        return replayed.past


def log_edits(students: QuerySet[Student]) -> None:
    """Call after changing marks or details by hand, so that no import or undo reverses that."""
    StoredRegister(students).explained_steps()


def save_people(school_id: int, people: Sequence[Person]) -> None:
    """Write what changed, under the school's lock. New people get their `pk`."""
    edited = [person for person in people if person.pk and person.stored.details != person.details]
    assignments = ", ".join(f"{column} = %s" for column in _STUDENT)
    statement = f"UPDATE {Student._meta.db_table} SET {assignments} WHERE id = %s"
    bulk.execute(statement, ((*row, person.pk) for person, row in _student_rows(edited)))
    renamed = [
        person
        for person in edited
        if person.stored.details["full_name"] != person.details["full_name"]
    ]
    statement = f"UPDATE {User._meta.db_table} SET full_name = %s WHERE student_id = %s"
    bulk.execute(statement, ((person.details["full_name"], person.pk) for person in renamed))
    _add_students(school_id, [person for person in people if person.pk is None])
    _save_marks(school_id, people)


def _details(values: Sequence[Any]) -> Values:
    details = dict(zip(BLANK_DETAILS, values, strict=True))
    details["birth_date"] = str(details["birth_date"] or "")
    return details


def _student_rows(people: Iterable[Person]) -> Iterator[tuple[Person, list[Any]]]:
    student = Student()  # one serves for all, since a model is slow to make
    for person in people:
        details = person.details
        student.full_name, _, student.school_code, student.ministry_code, _ = person.identity
        student.index_name()
        typed = {
            "birth_date": details["birth_date"] or None,
            "electives": bulk.as_json(details["electives"]),
        }
        yield person, [*(details | typed).values(), student.search_text, student.sort_key]


def _add_students(school_id: int, people: Sequence[Person]) -> None:
    rest = {
        f.name: f.get_default() for f in relations.plain_fields() if f.name not in BLANK_DETAILS
    }
    rows = ((school_id, *row, *rest.values()) for _, row in _student_rows(people))
    bulk.insert(Student, ("school_id", *_STUDENT, *rest), rows)
    newest = (
        Student.objects.filter(school=school_id)
        .order_by("-pk")
        .values_list("pk", flat=True)[: len(people)]
    )
    for person, pk in zip(reversed(people), newest, strict=True):
        person.pk = pk


def _marks_of(students: QuerySet[Student]) -> Iterator[tuple[int, Slot, Values]]:
    as_text = (Cast(column, TextField()) for column in ("scores", "absent"))
    rows = Marks.objects.filter(student__in=students).values_list(
        *as_text, "student_id", *_PERIOD, *STATED
    )
    for scores, absent, pk, grade, period, sitting, *stated in rows.iterator(5000):
        values = orjson.loads(scores)
        for paper in orjson.loads(absent):
            values[paper] = ABSENT
        for name, value in zip(STATED, stated, strict=True):
            if value or value == 0:
                values[name] = value
        yield pk, (grade, period, sitting), values


def _save_marks(school_id: int, people: Sequence[Person]) -> None:
    written, deleted = [], []
    for person in people:
        before = person.stored.marks
        for slot, values in person.marks.items():
            if before.get(slot) is not values and before.get(slot) != values:
                written.append((person.pk, slot, values))
        deleted += [(person.pk, *slot) for slot in before if slot not in person.marks]
    columns = ("scores", "absent", *STATED)
    updates = ", ".join(f"{column} = excluded.{column}" for column in columns)
    bulk.insert(
        Marks,
        ("school_id", "student_id", *_PERIOD, *columns),
        ((school_id, pk, *slot, *_columns(slot, values)) for pk, slot, values in written),
        f"ON CONFLICT (student_id, {', '.join(_PERIOD)}) DO UPDATE SET {updates}",
    )
    one_period = "student_id = %s AND grade = %s AND period = %s AND sitting = %s"
    bulk.execute(f"DELETE FROM {Marks._meta.db_table} WHERE {one_period}", deleted)


def _columns(slot: Slot, values: Values) -> tuple[Any, ...]:
    scores = dict(values)
    stated = tuple(map(scores.pop, STATED, _NOT_STATED))
    if slot[1] != "exam" or ABSENT not in scores.values():
        return bulk.as_json(scores), "[]", *stated
    marks = Marks()
    marks.entries = scores
    return bulk.as_json(marks.scores), bulk.as_json(marks.absent), *stated

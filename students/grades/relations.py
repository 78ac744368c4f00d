"""The rows of every app that point at a student, found without knowing those apps."""

from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from importlib import import_module
from itertools import chain
from types import ModuleType
from typing import Any, NamedTuple

from django.core import serializers
from django.db import DEFAULT_DB_ALIAS, IntegrityError, models, transaction
from django.db.models.deletion import Collector

from students.models import Student, User

Models = Collection[type[models.Model]]

_derived: set[type[models.Model]] = set()
_position_fields: dict[type[models.Model], str] = {}
_personal_data_modules: list[str] = []


def register_derived(model: type[models.Model]) -> None:
    """Its rows are rebuilt from marks, so a merge or an undo may drop them."""
    _derived.add(model)


def register_ordered(model: type[models.Model], position_field: str) -> None:
    """A student's rows are a numbered list, so a merge puts one record's list after the other's."""
    _position_fields[model] = position_field


def register_personal_data(module: str) -> None:
    """For an app that keeps rows which may be a student's, yet point at nobody.

    The module has `forget_students(school, mentions)` and `forget_cohort(school, exam_year)`, which
    `personal_data` calls.
    """
    _personal_data_modules.append(module)


def personal_data_modules() -> list[ModuleType]:
    return [import_module(name) for name in _personal_data_modules]


class Clash(NamedTuple):
    """Two records' rows of which one student may have only one."""

    lost: Any
    kept: Any

    @property
    def differs(self) -> bool:
        position = _position_fields.get(type(self.lost))
        names = [field.name for field in _own_fields(type(self.lost)) if field.name != position]
        return any(getattr(self.lost, name) != getattr(self.kept, name) for name in names)


def student_keys(besides: Models = ()) -> list["models.ForeignKey[Any, Any]"]:
    """Every foreign key to Student, except those of derived models, whose rows are rebuilt."""
    keys = [
        f.field
        for f in Student._meta.get_fields(include_hidden=True)
        if isinstance(f, models.ManyToOneRel)
    ]
    return [key for key in keys if key.model not in besides and key.model not in _derived]


def rows_with(key: "models.ForeignKey[Any, Any]", student: Any) -> models.QuerySet[Any]:
    return key.model._base_manager.filter(**{key.name: student})


def plain_fields() -> list["models.Field[Any, Any]"]:
    """What people can say about a student, each with a default that means "not said"."""
    return _own_fields(Student)


def _own_fields(model: type[models.Model]) -> list["models.Field[Any, Any]"]:
    editable = [field for field in model._meta.fields if field.editable]
    return [field for field in editable if not (field.is_relation or field.primary_key)]


def clashes(kept: Student, other: Student, besides: Models) -> Iterator[Clash]:
    """The kept record's row stays. Of two logins, the one that is in use does."""
    for key in student_keys(besides):
        for fields in _unique_together_with(key):
            their_rows = {_values(row, fields): row for row in rows_with(key, other)}
            for ours in rows_with(key, kept) if their_rows else ():
                theirs = their_rows.get(_values(ours, fields))
                if theirs is None:
                    continue
                if key.model is User and _login_rank(theirs) > _login_rank(ours):
                    yield Clash(lost=ours, kept=theirs)
                else:
                    yield Clash(lost=theirs, kept=ours)


def _unique_together_with(key: "models.ForeignKey[Any, Any]") -> Iterator[list[str]]:
    """For each rule of uniqueness that includes the student, its other fields."""
    if key.unique:
        yield []
        return
    for constraint in key.model._meta.total_unique_constraints:
        if key.name in constraint.fields:
            yield [name for name in constraint.fields if name != key.name]


def _values(row: models.Model, fields: list[str]) -> tuple[Any, ...]:
    return tuple(map(row.serializable_value, fields))


def carry_over(kept: Student, other: Student, besides: Models) -> dict[str, Any]:
    """Moves the other record's rows and deletes those that clash. Gives JSON for `give_back`."""
    lost = [_delete(clash.lost) for clash in list(clashes(kept, other, besides))]
    moved = {}
    for key in student_keys(besides):
        rows, values = rows_with(key, other), {key.name: kept}
        position = _position_fields.get(key.model)
        if found := list(rows.values("pk", position) if position else rows.values("pk")):
            if position:  # the list goes on where the kept record's ends
                last = rows_with(key, kept).aggregate(last=models.Max(position))["last"]
                values[position] = models.F(position) + (last or 0)  # type: ignore[assignment]
            rows.update(**values)
            moved[str(key)] = found
    return {"moved": moved, "lost": lost, "student": other.pk}


def give_back(record: dict[str, Any], kept: Student, other: Student) -> None:
    """Reverses `carry_over`.

    A deleted row stays so if another has taken its place since, or what it belonged to is gone.
    """
    for key in student_keys():
        moved = record["moved"].get(str(key), [])
        if position := _position_fields.get(key.model):
            for row in moved:
                rows_with(key, kept).filter(pk=row["pk"]).update(**{position: row[position]})
        rows_with(key, kept).filter(pk__in=[row["pk"] for row in moved]).update(**{key.name: other})
    for text in record["lost"]:
        with suppress(IntegrityError), transaction.atomic():
            for row in _unpacked(text):
                if _reconnect(row, {record["student"]: other.pk}):
                    models.Model.save_base(row, raw=True, force_insert=True)


def packed(rows: Iterable[models.Model]) -> str:
    return serializers.serialize("json", rows)


def revive_student(text: str) -> Student:
    """Under the old id, unless a restore has since handed that out again."""
    (student,) = _unpacked(text)
    if Student.objects.filter(pk=student.pk).exists():
        student.pk = None
    student.save()
    return student


def _login_rank(login: User) -> tuple[bool, float]:
    return login.is_active, login.last_login.timestamp() if login.last_login else 0


def _delete(row: models.Model) -> str:
    """Gives it packed, followed by the rows that went with it."""
    collector = Collector(DEFAULT_DB_ALIAS)
    collector.collect([row])
    text = packed(dict.fromkeys(chain([row], *collector.data.values(), *collector.fast_deletes)))
    row.delete()
    return text


def _unpacked(text: str) -> list[Any]:
    return [each.object for each in serializers.deserialize("json", text, ignorenonexistent=True)]


def _reconnect(row: models.Model, student_ids: dict[int, int]) -> bool:
    """Its student may have a new id, and its author may have been deleted.

    False if it cannot exist any more, like a seat in a revision plan that was deleted. The database
    would say so only when the whole transaction ends.
    """
    for field in row._meta.fields:
        if isinstance(field, models.ForeignKey) and (target := getattr(row, field.attname)):
            if field.related_model is Student:
                setattr(row, field.attname, student_ids.get(target, target))
            elif not field.remote_field.model._base_manager.filter(pk=target).exists():
                if not field.null:
                    return False
                setattr(row, field.attname, None)
    return True

"""The rows of every app that point at a student, found without knowing those apps."""

from typing import Any

from django.db import models

from students.models import Student


def student_keys() -> list["models.ForeignKey[Any, Any]"]:
    """Every foreign key to Student, except those of models that say `is_derived`: such rows are simply rebuilt."""
    relations = [f for f in Student._meta.get_fields(include_hidden=True) if isinstance(f, models.ManyToOneRel)]
    return [relation.field for relation in relations if not getattr(relation.related_model, "is_derived", False)]


def rows_with(key: "models.ForeignKey[Any, Any]", student: Any) -> models.QuerySet[Any]:
    return key.model._base_manager.filter(**{key.name: student})


def duplicates_of(key: "models.ForeignKey[Any, Any]", student: Student) -> list[models.Exists]:
    """For each uniqueness rule of the key's model, whether the student has a row that another would clash with."""
    rules = [(key.name,)] if key.unique else [rule.fields for rule in key.model._meta.total_unique_constraints]
    return [
        models.Exists(rows_with(key, student).filter(**{f: models.OuterRef(f) for f in fields if f != key.name}))
        for fields in rules
        if key.name in fields
    ]


def plain_fields() -> list["models.Field[Any, Any]"]:
    """What people can say about a student, each with a default that means "not said"."""
    return [f for f in Student._meta.fields if f.editable and not f.is_relation and not f.primary_key]

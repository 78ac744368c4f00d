"""Fields and dates in words that a page can translate later."""

from students.messages import Message, gettext_noop
from students.sheets.reading import MEANING_NAMES

_FIELD_NAMES = MEANING_NAMES | {"electives": gettext_noop("Exam electives")}


def field_name(field: str) -> Message:
    return Message(_FIELD_NAMES.get(field, field))


def day(iso_date: str) -> str:
    return "/".join(reversed(iso_date.split("-")))

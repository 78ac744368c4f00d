"""What a feature supplies to have a file made: an Exporter, registered under a kind."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Set
from functools import cached_property
from typing import Any

from django.db.models import QuerySet
from django.utils.module_loading import import_string
from django.utils.translation import gettext

from students.core.messages import Message, Report
from students.core.queries import in_class_order
from students.models import School, Student, User

Options = dict[str, Any]  # JSON


class Exporter(ABC):
    """One file, as one user asked for it."""

    title: str  # untranslated
    roles: Collection[str]
    extension = "xlsx"
    is_reused = True  # its link leads back to a ready file, until a change outdates that

    def __init__(self, school: School, user: User, options: Options) -> None:
        self.school, self.user, self.options = school, user, options

    @abstractmethod
    def content(self, report: Report) -> bytes:
        """Raise InputError if the file cannot be made."""

    @abstractmethod
    def home(self) -> str:
        """The address of the page that offers it."""

    def is_quick(self) -> bool:
        """True if it takes about a second at most, so that it needs no job."""
        return False

    def is_allowed(self) -> bool:
        return self.user.role in self.roles

    def file_name(self) -> str:
        return gettext(self.title)

    def scope(self) -> Message | None:
        """What it covers, for its page and the audit log, so with no student's name."""
        return None

    def cautions(self) -> list[Message]:
        return []

    def replaces(self, earlier: Options) -> bool:
        """Whether it takes the place of the user's earlier file of this kind."""
        return earlier == self.options

    def students(self) -> QuerySet[Student]:
        """Those whom it would list now. A file that lists anyone else is withdrawn."""
        return Student.objects.none()

    @cached_property
    def listed(self) -> list[Student]:
        """The students to write into the file."""
        return in_class_order(self.students())

    @staticmethod
    def is_outdated_by(changed: Set[int] | None, listed: Set[int]) -> bool:
        """Both hold students' ids. `changed` is None after a change that may concern anyone."""
        return changed is None or not changed.isdisjoint(listed)


_paths: dict[str, str] = {}


def register(kind: str, exporter: str) -> None:
    """Call from `AppConfig.ready`.

    A dotted path, so that the exporter's module waits for first use.
    """
    _paths[kind] = exporter


def exporter_of(kind: str) -> type[Exporter]:
    return import_string(_paths[kind])

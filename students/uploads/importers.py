"""What a feature supplies to take uploads: an Importer, registered under a kind."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.module_loading import import_string

from students.core.messages import Message, Report
from students.tables.grids import File
from students.tables.vocabulary import Vocabulary
from students.uploads.models import Upload

Cell = str | int | float | Message | None


@dataclass
class Plan:
    """What committing would do.

    It is built again at the commit, and must then come out the same.
    """

    # Writes, and returns the JSON that `undo` will need. None while there is nothing to commit.
    store: Callable[[], Any] | None
    counts: dict[str, int] = field(default_factory=dict)  # an untranslated label -> how many
    problems: Sequence[Message] = ()
    columns: Sequence[str] = ()  # untranslated headings of `rows`
    # Every change, with old and new values; the page shows the first of them.
    rows: Sequence[Sequence[Cell]] = ()
    detail: Any = None  # JSON, in which Messages may stand, for the importer's own template
    # Tells one plan from another in place of `rows`, where wording them all would be slow.
    checksum: str = ""


class Importer(ABC):
    title: str  # untranslated
    roles: Collection[str]
    home: str  # the name of the address that holds the upload box and the history
    template = "uploads/preview.html"  # extend it, and fill its blocks
    accept = ".xlsx,.xlsm,.xls,.ods,.csv,.tsv,.txt"  # only a hint for the file picker
    # With one, the preview offers to map columns; `read` asks for `mapping_for`.
    vocabulary: Vocabulary | None = None

    @abstractmethod
    def read(self, upload: Upload, files: Sequence[File], report: Report) -> Any:
        """The slow part, done outside any transaction. Raise InputError to refuse the upload."""

    @abstractmethod
    def plan(self, upload: Upload, reading: Any) -> Plan:
        """Compare the reading with the database, writing nothing.

        At the commit this runs under the school's lock.
        """

    @abstractmethod
    def undo(self, upload: Upload, record: Any) -> Message | None:
        """Reverse what `Plan.store` did, leaving later changes alone.

        May return a remark for the page.
        """

    def form(self, upload: Upload, data: QueryDict | None) -> forms.BaseForm | None:
        """Questions to show with the preview.

        Their cleaned data, which must be JSON, joins `upload.options`.
        """
        return None

    def may_list(self, draft: Upload, exam_years: Collection[int]) -> bool:
        """Whether the draft's files can have rows about students of these cohorts."""
        return False


_paths: dict[str, str] = {}


def register(kind: str, importer: str) -> None:
    """Call from `AppConfig.ready`.

    A dotted path, so that the importer's module waits for first use.
    """
    _paths[kind] = importer


def kinds() -> Collection[str]:
    return _paths.keys()


@cache
def importer_of(kind: str) -> Importer:
    return import_string(_paths[kind])()

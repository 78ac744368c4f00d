"""A fact about a table, such as its year. A title decides it; another line only suggests it."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Generic, TypeVar

from students.tables.titles import COMMON_WORDS, TitleWords, weigh

Value = TypeVar("Value")


@dataclass(frozen=True)
class Evidence(Generic[Value]):
    value: Value | None  # from a title
    suggestion: Value | None  # failing that, from any other line; it only fills in the question


def in_lines(
    read: Callable[[str], Value | None], lines: Iterable[str], words: TitleWords = COMMON_WORDS
) -> Evidence[Value]:
    """What `read` finds in the lines above a table."""
    weighed = [weigh(line, words) for line in lines]
    value = read(_joined(line.title for line in weighed))
    value = value or read(_joined(line.letterhead for line in weighed))
    if value:
        return Evidence(value, None)
    return Evidence(value, read(_joined(line.mention for line in weighed)))


def _joined(texts: Iterable[str]) -> str:
    return " | ".join(filter(None, texts))


def file_title(file_name: str) -> str:
    """The words of a file's name: "C:/Tai ve/DiemHK1_12A1 (1).xlsx" gives "Diem HK1 12A1"."""
    stem = re.sub(r"(\s*\(\d+\))?\.[A-Za-z]{3,4}$", "", re.split(r"[/\\]", file_name)[-1])
    return re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[^\W\d])[-.+]|[-.+](?=[^\W\d])|_", " ", stem)

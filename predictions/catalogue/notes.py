"""What the note beside a cut-off says, such as that only grade 12 counts."""

import re
from functools import lru_cache
from typing import NamedTuple

from predictions.catalogue.spelling import words

# The only notes that built-in rows have. They are Vietnamese, like a school's, so that an export
# reads back the same.
NOTES = {
    "converted": "Điểm đã quy đổi về thang chung",
    "grade 12 only": "Chỉ xét lớp 12",
    "exam+transcript": "Thi THPT + học bạ",
    "exam+vact+transcript": "Thi THPT + V-ACT + học bạ",
    "vact+transcript": "V-ACT + học bạ",
}


class NoteFacts(NamedTuple):
    converted: bool
    grade12_only: bool
    parts: tuple[str, ...]


_CONVERTED = re.compile(
    r"\b(?:da quy doi|quy doi (?:tuong duong|(?:ve|sang) diem thi)|converted)\b"
)
_GRADE_12_ONLY = re.compile(r"\b(?:chi (?:xet )?lop 12|grade 12 only)\b")


@lru_cache(maxsize=4096)
def facts_in(note: str) -> NoteFacts:
    folded = words(note)
    return NoteFacts(
        converted=bool(_CONVERTED.search(folded)),
        grade12_only=bool(_GRADE_12_ONLY.search(folded)),
        parts=_parts_in(note),
    )


def _parts_in(note: str) -> tuple[str, ...]:
    """What a composite score is made of: "Thi THPT + học bạ" gives ("exam", "transcript")."""
    for name, text in NOTES.items():
        if "+" in name and text in note.split("; "):
            return tuple(name.split("+"))
    return ()

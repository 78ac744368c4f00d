"""Subjects and combinations as admission notices write them."""

import re
from functools import cache, lru_cache
from typing import NamedTuple

from predictions.catalogue.spelling import words
from predictions.scores.forest.combinations import all_combinations
from students.curriculum import LANGUAGE_NAMES

_SPELLINGS = {
    "math": "toan(?: hoc)?",
    "english": "(?:tieng )?anh(?: van)?|ta",
    "literature": "(?:ngu )?van",
    "language": "ngoai ngu|nn",
    "russian": "(?:tieng )?nga",
    "french": "(?:tieng )?phap",
    "chinese": "(?:tieng )?trung(?: quoc)?",
    "german": "(?:tieng )?duc",
    "japanese": "(?:tieng )?nhat(?: ban)?",
    "korean": "(?:tieng )?han(?: quoc)?",
    "physics": "(?:vat )?l[iy]",
    "chemistry": "hoa(?: hoc)?",
    "biology": "sinh(?: hoc)?",
    "history": "(?:lich )?su",
    "geography": "dia(?: l[iy])?",
    "civics": "gdcd|giao duc cong dan",
    "economics_law": "(?:gd ?)?kt ?(?:va )?pl|(?:giao duc |gd )?kinh te (?:va )?phap luat",
    "informatics": "tin(?: hoc)?",
    "industrial_technology": "cncn|(?:cong nghe|cn) cong nghiep",
    "agricultural_technology": "cnnn|(?:cong nghe|cn) nong nghiep",
}
SUBJECT = rf"(?:{'|'.join(_SPELLINGS.values())})"
TALENT = re.compile(r"\b(?:nang khieu|nk\d?|nktdtt|mon ve|ve (?:my thuat|hhmt|ttm|nhan))\b")

_ANY_SUBJECT = re.compile(
    "|".join(rf"\b(?P<{name}>{pattern}|{words(name)})\b" for name, pattern in _SPELLINGS.items())
)
_CODE = re.compile(
    r"(?<![^\W_])([A-Z](?:[A-Z0-9][0-9]|[0-9][A-Z])|[A-DX][OI]{2})(?![^\W_])", re.IGNORECASE
)
_SHORT_CODE = re.compile(r"\b([A-D])(\d)\b", re.IGNORECASE)
_LOOKALIKES = str.maketrans("OI", "01")
_FILLER = re.compile(r"\b(?:va|hoac|to hop|khoi|mon|x ?2|(?:nhan |he so )+2)\b")


class Combinations(NamedTuple):
    codes: tuple[str, ...]
    unread: str  # what was neither a code nor three subjects


@lru_cache(maxsize=8192)
def combinations_in(text: str) -> Combinations:
    """From "A00; D01", "Toán, Lý, Hóa" or "A00 (Toán, Lý, Hóa)".

    Some schools reuse codes, so subjects outrank them.
    """
    codes: list[str] = []
    unread = []
    before, *rest = _CODE.split(_padded(text))
    for code, after in [("", before), *zip(rest[::2], rest[1::2], strict=True)]:
        explains_code = bool(code) and after.lstrip().startswith(("(", ":", "-", "–"))
        parts = [part for part in re.split(r"[;()]", after) if _FILLER.sub("", words(part)).strip()]
        named = [_named_by_subjects(part) for part in parts]
        if code and not (explains_code and named and named[0]):
            codes.append(_mended(code.upper()))
        elif code and _same_papers(_mended(code.upper()), named[0][0]):
            named[0][0] = _mended(code.upper())
        for part, found in zip(parts, named, strict=True):
            codes += found
            if not (found or explains_code):
                unread.append(part.strip(" ,"))
    return Combinations(tuple(dict.fromkeys(codes)), "; ".join(unread))


def doubled_in(folded: str) -> tuple[str, ...]:
    """The subjects named. Any foreign language is "language", as a combination has only one."""
    subjects = (found.lastgroup or "" for found in _ANY_SUBJECT.finditer(folded))
    return tuple(
        dict.fromkeys("language" if subject in LANGUAGE_NAMES else subject for subject in subjects)
    )


def is_talent_combination(code: str) -> bool:
    return code[0] in "HMNRSTV" and code[1:].isdigit()


def _padded(text: str) -> str:
    """A1 and D7 are A01 and D07 in a list of codes.

    Among other words, B1 may be a level of English.
    """
    only_codes = re.fullmatch(r"(?: *[a-z]\d\d?\b)+ *", _FILLER.sub("", words(text)))
    return _SHORT_CODE.sub(r"\g<1>0\2", text) if only_codes else text


def _mended(code: str) -> str:
    """BO3 and XI1, as typed or scanned."""
    mended = code[0] + code[1:].translate(_LOOKALIKES)
    return mended if mended in all_combinations() else code


def _named_by_subjects(text: str) -> list[str]:
    folded = _FILLER.sub(" ", words(text))
    subjects = [found.lastgroup for found in _ANY_SUBJECT.finditer(" ".join(folded.split()))]
    if not subjects or len(subjects) % 3 or _ANY_SUBJECT.sub("", " ".join(folded.split())).strip():
        return []
    codes = [
        _codes_by_subjects().get(frozenset(subjects[i : i + 3]), "")
        for i in range(0, len(subjects), 3)
    ]
    return codes if all(codes) else []


def _same_papers(code: str, other: str) -> bool:
    known = all_combinations()
    return code in known and set(known[code].subjects) == set(known[other].subjects)


@cache
def _codes_by_subjects() -> dict[frozenset[str | None], str]:
    return {frozenset(c.subjects): code for code, c in reversed(all_combinations().items())}

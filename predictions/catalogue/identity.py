"""What a row says about which programme it is, apart from how the source happened to spell it."""

import re
from functools import cache, lru_cache
from typing import NamedTuple

from predictions.catalogue.places import place_in, place_pattern, province_of
from predictions.catalogue.spelling import plain_name, spelled_out, university_key, words
from predictions.catalogue.study_fields import COLLEGE_PRESCHOOL, major_in
from predictions.catalogue.types import Cutoff, digest
from students.core.messages import Message, gettext_noop
from students.names import tidy

# These two read accented text: folded, "năm" and "nụ" would pass for the sexes.
_SEX = re.compile(
    r"(?:^|[,;(:_–-]|thí sinh|\bts|đối với|tuyển|dành cho)\s*(nam|nữ|nu)(?![^\W_])"
    r"(?!\s+(?:định|cần|bộ|á|sài|úc|hộ)\b|\s*(?:[,/]|và)\s*nữ)"
)
_AREA = re.compile(r"(?<!cơ sở )(?<!hiệu )(?:miền|phía) (bắc|nam)\b")
_ZONE = re.compile(r"\b(quan khu|vung|dia ban) 0?(\d)\b")
_RESIDENCE = re.compile(r"\b(?:ho khau|thuong tru)\b")
_CAMPUS = r"\b(?:co so|phan hieu|tru so|cs|tai)\b(?: \w+){0,4}? "
_TRACKS = {
    "quality": re.compile(r"\bchat luong cao\b"),
    "advanced": re.compile(r"\btien tien\b"),
    "gifted": re.compile(r"\b(?:tai nang|nhan tai)\b"),
    "joint": re.compile(r"\blien ket(?: dao tao)?(?: quoc te)?\b"),
    "english": re.compile(r"\b(?:(?:day va hoc |giang day )?bang|tang cuong) (?:tieng anh|ta)\b"),
}
_WHO = re.compile(r"\b(?:thi sinh|ts|gt|doi voi|(?:mien|phia) (?:bac|nam)|(?<!viet )nam|nu)\b")
_NAMES_A_VARIANT = re.compile(
    r"^(?:chuong tr\w+|ct|ctdt|he|clc|chat luong cao|lien ket|co so|cs|phan hieu|(?:dao tao|hoc) "
    r"tai|gui|isb)\b"
    r"(?!.*\b(?:he so|nhan 2)\b)(?<!^he so)|^(?:tphcm|tp hcm)$"
)
_SPECIALISATIONS = re.compile(
    r"(?:(?:bao )?gồm|có|\() ?(?:các|\d+) chuyên ngành[^()]*", re.IGNORECASE
)
_POLICE = re.compile(r"\b(?:cong an|an ninh|canh sat|chua chay)\b")
_ARMY = re.compile(
    r"\b(?:quan su|quan y|s[iy] quan|bien phong|hau can|hai quan|phong khong)\b(?!.*\bdan su\b)"
)

_CONDITIONS = {
    "nam": gettext_noop("Men only"),
    "nu": gettext_noop("Women only"),
    "mien bac": gettext_noop("Only for residents of the north"),
    "mien nam": gettext_noop("Only for residents of the south"),
    "quan khu": gettext_noop("Only for residents of military region %(number)s"),
    "vung": gettext_noop("Only for residents of admission zone %(number)s"),
    "residence": gettext_noop("Depends on where the candidate is registered as living"),
}
_SHOWN = {
    "nam": "nam",
    "nu": "nữ",
    "mien bac": "miền Bắc",
    "mien nam": "miền Nam",
    "quan khu": "quân khu ",
    "vung": "vùng ",
    "residence": "theo hộ khẩu",
}
SCREENING = Message(
    gettext_noop("Police or military: needs a preliminary check of health and background")
)


class ListedProgramme(NamedTuple):
    """A programme as one table lists it."""

    code: str
    name: str
    level: str
    sex: str
    area: str
    campus: str
    tracks: tuple[str, ...]

    @property
    def variant(self) -> tuple[object, ...]:
        return self[2:]


@cache
def conditions_of(sex: str, area: str) -> tuple[Message, ...]:
    conditions = [Message(_CONDITIONS[sex])] if sex else []
    kind, number = _numbered(area)
    if kind:
        conditions.append(Message(_CONDITIONS[kind], {"number": number} if number else {}))
    return tuple(conditions)


def who_may_apply(sex: str, area: str) -> list[str]:
    """In Vietnamese, as part of a programme's name: ["nữ", "quân khu 4"]."""
    shown = []
    for tag in filter(None, (sex, area)):
        kind, number = _numbered(tag)
        shown.append(_SHOWN[kind] + number)
    return shown


def listing_of(row: Cutoff) -> ListedProgramme:
    return _listing(row.programme_code, row.programme_name, row.note, row.level, row.province)


def key_of(row: Cutoff) -> str:
    """Wish lists store this, so a change to what it is made of needs a data migration."""
    listing = listing_of(row)
    return f"{row.university_code}-{digest(*listing[:-1], *listing.tracks)}"


def full_name(name: str, note: str) -> str:
    """The name with what the note adds to it, such as a campus or a high-quality track."""
    extra = [
        clause for clause in variant_clauses(note) if spelled_out(clause) not in spelled_out(name)
    ]
    return f"{name} ({', '.join(extra)})" if extra else name


def shown_name(row: Cutoff) -> str:
    """A name that tells the programme from its variants, wherever the source put the difference."""
    listing, in_name = listing_of(row), tidy(row.programme_name).lower()
    name = full_name(row.programme_name, row.note)
    name = re.sub(r"^(?:\d{1,3}\. )?(?:Ngành:? (?=\w))?", "", name)  # as in "12. Ngành Luật"
    sex = "" if _sex(in_name) else listing.sex
    area = "" if _area(in_name) else listing.area
    extra = ", ".join(who_may_apply(sex, area))
    return name[:1].upper() + name[1:] + (f" ({extra})" if extra else "")


def is_police(university_name: str) -> bool:
    return bool(_POLICE.search(university_key(university_name)))


def is_armed_forces(university_name: str) -> bool:
    return is_police(university_name) or bool(_ARMY.search(university_key(university_name)))


def level_of(code: str, *texts: str) -> str:
    """The level: from a national code's first digit, or else the first text that names one."""
    if COLLEGE_PRESCHOOL in code or re.fullmatch(r"6\d{6}", code):
        return "college"
    if re.fullmatch(r"5\d{6}", code):
        return "vocational"
    for text in map(spelled_out, texts):
        if found := re.search(r"\b(?:(cao dang|college)|trung cap|vocational)\b", text):
            return "college" if found[1] else "vocational"
    return "university"


@lru_cache(maxsize=32768)
def _listing(code: str, name: str, note: str, level: str, province: str) -> ListedProgramme:
    text = spelled_out(full_name("" if name == code else _SPECIALISATIONS.sub("", name), note))
    accented = tidy(f"{name}; {note}; {code}").lower()
    sex, area = _sex(accented), _area(accented)
    tracks = tuple(
        track for track, pattern in _TRACKS.items() if pattern.search(f"{text} {spelled_out(code)}")
    )
    campus, text = _campus(text, code, province)
    not_the_name = list(_TRACKS.values())
    if sex or area:
        not_the_name += [_ZONE, _WHO]
    for pattern in not_the_name:
        text = pattern.sub(" ", text)
    return ListedProgramme(
        _plain_code(code), plain_name(" ".join(text.split())), level, sex, area, campus, tracks
    )


def _plain_code(code: str) -> str:
    """Without punctuation, or the combination that military schools append."""
    parts = words(code).upper().split()
    if major_in(code):
        parts = [part for part in parts if not re.fullmatch(r"[ABCDX]\d\d", part)]
    return "".join(parts)


def _numbered(tag: str) -> tuple[str, str]:
    """Splits "vung 2" into ("vung", "2"), and "nam" into ("nam", "")."""
    return (tag[:-2], tag[-1]) if tag[-1:].isdigit() else (tag, "")


def _sex(accented: str) -> str:
    found = _SEX.search(accented)
    return words(found[1]) if found else ""


def _area(accented: str) -> str:
    folded = words(accented)
    if zone := _ZONE.search(folded):
        return f"{'quan khu' if zone[1] == 'quan khu' else 'vung'} {zone[2]}"
    if half := _AREA.search(accented):
        return f"mien {words(half[1])}"
    return "residence" if _RESIDENCE.search(folded) else ""


def _campus(text: str, code: str, province: str) -> tuple[str, str]:
    """A campus away from the university's own city, and the name without it."""
    found = re.search(rf"(?:{_CAMPUS}|\btp )(?P<place>{place_pattern()})", text)
    place = place_in(found["place"] if found else words(code))
    at_home = place == place_in(words(province)) and province_of(place) == province
    without_it = text.replace(found[0], " ") if found else text
    return ("" if at_home else place), without_it


@lru_cache(maxsize=4096)
def variant_clauses(note: str) -> tuple[str, ...]:
    clauses = (clause.strip(" .") for clause in re.split(r"[;,]| [-–] ", note))
    return tuple(clause for clause in clauses if _NAMES_A_VARIANT.search(words(clause)))

"""Aptitude tests and language certificates: which there are, and which scores they can give."""

import re

from predictions.catalogue.methods import CERTIFICATE_NAMES, CERTIFICATE_RANGES, TEST_SCALES
from students.core.messages import InputError, gettext_noop
from students.tables import cells
from students.tables.grids import Cell
from students.tables.headers import header_key

NAMES = {"vact": "V-ACT", "hsa": "HSA", "tsa": "TSA", "vsat": "V-SAT"} | CERTIFICATE_NAMES
# A test score under a tenth of its scale is a mark out of 10 in the wrong box.
RANGES = {test: (scale // 10, scale) for test, scale in TEST_SCALES.items()} | CERTIFICATE_RANGES
# The others are whole numbers.
STEPS = {"tsa": 0.01, "vsat": 0.01, "ielts": 0.5, "vstep": 0.5, "toeic": 5}
LANGUAGES = {"hsk": "chinese", "topik": "korean"}  # the other certificates are in English

# TOEFL iBT has been scored from 1 to 6 since January 2026. Each band, and the lowest old score that
# it stands for.
TOEFL_BANDS = {
    1: 0,
    1.5: 12,
    2: 24,
    2.5: 34,
    3: 44,
    3.5: 58,
    4: 72,
    4.5: 86,
    5: 95,
    5.5: 107,
    6: 114,
}

KIND_BY_KEY = {header_key(name): kind for kind, name in NAMES.items()} | {"toefl": "toefl_ibt"}
# How a column of each may be headed, besides by its name. "ĐGNL" alone may be V-ACT or HSA.
OTHER_HEADERS = {
    "vact": ("ĐGNL V-ACT", "ĐGNL ĐHQG-HCM", "ĐGNL ĐHQG TP.HCM", "ĐGNL TP.HCM", "ĐGNL HCM"),
    "hsa": ("ĐGNL HSA", "ĐGNL ĐHQG Hà Nội", "ĐGNL ĐHQGHN", "ĐGNL Hà Nội", "ĐGNL HN"),
    "tsa": ("ĐGTD", "ĐGTD TSA", "Đánh giá tư duy", "ĐGTD Bách khoa"),
    "toefl_ibt": ("TOEFL",),
    "ielts": ("IELTS overall",),
}

IMPOSSIBLE = gettext_noop(
    "%(name)s gives no score of %(score)s. It runs from %(low)s to %(high)s in steps of %(step)s."
)
IMPOSSIBLE_TOEFL = gettext_noop(
    "TOEFL iBT gives no score of %(score)s. Write a band from 1 to 6 in steps of 0.5, "
    "or a whole score up to 120."
)
NOT_A_SCORE = gettext_noop("“%(value)s” is not a score in %(name)s.")
NAME_AND_SCORE = gettext_noop(
    "“%(value)s” is not understood. Write a name and a score, such as IELTS 6.5."
)


def headers_of(kind: str) -> list[str]:
    names = (NAMES[kind], *OTHER_HEADERS.get(kind, ()))
    headers = []
    for before in ("", "Điểm ", "Điểm thi ", "Chứng chỉ "):
        headers += [f"{before}{name}" for name in names]
    return headers


def checked(kind: str, score: float) -> float:
    """The score, if this test or certificate can give it. IELTS 6.37 raises InputError."""
    (low, high), step = RANGES[kind], STEPS.get(kind, 1)
    if kind == "toefl_ibt" and score in TOEFL_BANDS:
        return score
    if low <= score <= high and abs(score / step - round(score / step)) < 1e-6:
        return score
    if kind == "toefl_ibt":
        raise InputError(IMPOSSIBLE_TOEFL, score=score)
    raise InputError(IMPOSSIBLE, name=NAMES[kind], score=score, low=low, high=high, step=step)


def score_in(kind: str, cell: Cell) -> float | None:
    """From a cell such as 6,5 or "IELTS 6.5" or "850/1200" or "1.020 điểm".

    None for a blank, and 0 for "0".
    """
    if cells.is_blank(cell):
        return None
    name = re.escape(NAMES[kind]).replace(r"\-", "-?")
    tops = f"{RANGES[kind][1]}|6" if kind == "toefl_ibt" else RANGES[kind][1]
    pattern = rf"(?:{name}:?)? ?(.+?) ?(?:/ ?(?:{tops})(?:[.,]0)?)? ?(?:điểm|đ)?"
    match = re.fullmatch(pattern, cells.text(cell), re.IGNORECASE)
    # Only V-ACT runs to four digits, where 1.020 is a thousand and twenty.
    read = cells.whole_number if kind == "vact" else cells.number
    try:
        score = read(match[1] if match else cell)
    except InputError as error:
        raise InputError(NOT_A_SCORE, value=cells.excerpt(cell), name=NAMES[kind]) from error
    return checked(kind, float(score)) if score else 0.0


def named_scores_in(cell: Cell) -> dict[str, float]:
    """From a cell that names them itself, such as "IELTS 6.5; HSK 4". Plain TOEFL is the iBT."""
    scores = {}
    for text in filter(None, re.split(r"\s*(?:;|, )\s*", cells.content(cell))):
        match = re.fullmatch(r"([^0-9:]+):? ?([0-9].*)", text)
        if not match or not (kind := KIND_BY_KEY.get(header_key(match[1]))):
            raise InputError(NAME_AND_SCORE, value=cells.excerpt(text))
        scores[kind] = score_in(kind, match[2]) or 0.0
    return scores


def comparable(kind: str, score: float) -> float:
    """On the scale that universities' tables use, which for TOEFL iBT is the old one."""
    return TOEFL_BANDS.get(score, score) if kind == "toefl_ibt" else score


def language_of(certificate: str) -> str:
    return LANGUAGES.get(certificate, "english")

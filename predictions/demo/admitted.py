"""An invented grade-10 intake: four past admitted lists and a new one.

It proves nothing about accuracy.
"""

import math
from datetime import date
from random import Random
from typing import Any

from predictions.demo.invented import FAMILY_NAMES, GIVEN_NAMES, MIDDLE_NAMES
from predictions.enrolment import storage
from students.core.jobs import runner
from students.models import School
from students.tables.grids import File
from students.tables.writing import excel_bytes
from students.uploads import flow

HEADERS = (
    "STT",
    "SBD",
    "Họ và tên",
    "Chương trình",
    "Nguyện vọng",
    "Điểm xét tuyển",
    "Khoảng cách (km)",
    "Học bổng",
    "Trường THCS",
    "Nhập học",
    "Ngày nộp học phí",
)
BEFORE_THE_OUTCOME = slice(HEADERS.index("Nhập học"))  # the columns of this year's list
# What each value adds to the log odds of enrolling.
PROGRAMMES = {"Tự nhiên": 0.1, "Xã hội": 0.3, "Tăng cường tiếng Anh": -0.5, "Công nghệ": -0.1}
WISHES = {"NV1": 1.3, "NV2": -0.3, "NV3": -1.2}
FEEDERS = ("Sao Mai", "Sao Hôm", "Bắc Đẩu", "Ngân Hà", "Thần Nông")
PAST_YEARS = 4


def add_sample(school: School, size: int = 600, seed: int = 0) -> None:
    """Store the lists, and forecast in this process."""
    files = [File(name, content) for name, content in sample_workbooks(size, seed).items()]
    flow.import_now(school, storage.UPLOAD, files, {})
    runner.run_here(school, storage.JOB)


def sample_workbooks(size: int = 600, seed: int = 0) -> dict[str, bytes]:
    now = date.today().year
    past = {}
    for year in range(now - PAST_YEARS, now):
        past[str(year)] = HEADERS, invent_list(year, size, seed)
    undecided = [row[BEFORE_THE_OUTCOME] for row in invent_list(now, size, seed)]
    new = {str(now): (HEADERS[BEFORE_THE_OUTCOME], undecided)}
    return {
        "Trúng tuyển các năm trước (minh họa).xlsx": excel_bytes(past),
        "Trúng tuyển năm nay (minh họa).xlsx": excel_bytes(new),
    }


def invent_list(year: int, size: int, seed: int = 0) -> list[list[Any]]:
    """Rows under `HEADERS`."""
    rng = Random(year + 10_000 * seed)
    year_effect = rng.gauss(0, 0.15)  # in log odds, for everyone
    end = round(size * rng.uniform(0.9, 1.1))
    return [_invent_candidate(rng, year, number, year_effect) for number in range(1, end)]


def _invent_candidate(rng: Random, year: int, number: int, year_effect: float) -> list[Any]:
    name = " ".join(rng.choice(names) for names in (FAMILY_NAMES, MIDDLE_NAMES, GIVEN_NAMES))
    (programme,) = rng.choices(list(PROGRAMMES), (4, 3, 2, 1))
    (wish,) = rng.choices(list(WISHES), (5, 3, 2))
    score = round(4 * rng.triangular(17, 29, 21)) / 4
    distance = round(rng.lognormvariate(1.4, 0.7), 1)
    scholarship = score >= 24 and rng.random() < 0.4
    # The best have other offers, and few will travel far.
    log_odds = (
        1.4
        + year_effect
        + PROGRAMMES[programme]
        + WISHES[wish]
        - 0.35 * max(score - 22, 0)
        - 0.16 * distance
        + 1.2 * scholarship
    )
    enrols = rng.random() < 1 / (1 + math.exp(-log_odds))
    facts = [
        programme,
        wish,
        score,
        distance,
        "Có" if scholarship else "Không",
        rng.choice(FEEDERS),
    ]
    outcome = ["Có", date(year, 7, rng.randint(10, 25))] if enrols else ["Không", None]
    return [number, f"{year % 100}{number:04}", name, *facts, *outcome]

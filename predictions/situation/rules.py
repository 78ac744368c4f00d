"""The thresholds of one exam year, for graduation and for admission."""

from dataclasses import dataclass, replace
from typing import Any

from predictions.situation.university_rules import UniversityRule

LAST_KNOWN_YEAR = 2026
FULL_SCALE = 30.0
AT_RISK = 0.05  # the chance of not passing from which a student is flagged


@dataclass(frozen=True)
class Rules:
    """Points are out of 10 for graduation and out of 30 for admission.

    None means that the year has no such rule.
    """

    exam_year: int
    # The year that these were copied from, until an admin confirms them.
    assumed_from: int | None = None

    pass_score: float = 5.0
    failing_paper: float = 1.0  # điểm liệt: a paper at or below this fails the whole exam
    exam_percent: int = 50  # the exam's share of the graduation score; the transcript has the rest
    category_2_points: float = 0.25
    category_3_points: float = 0.5

    kv1_points: float = 0.75
    kv2_nt_points: float = 0.5
    kv2_points: float = 0.25
    ut1_points: float = 2.0
    ut2_points: float = 1.0
    taper_from: float | None = None
    max_bonus: float = 3.0
    max_certificate_bonus: float | None = None  # for a language certificate, within `max_bonus`

    max_wishes: int | None = None
    teaching_within: int | None = None
    minimum_total: float | None = None

    teaching_floor: float | None = None
    arts_teaching_floor: float | None = None
    medicine_floor: float | None = None
    pharmacy_floor: float | None = None
    health_floor: float | None = None
    law_floor: float | None = None
    law_paper_floor: float | None = None  # out of 10, in Toán or Văn

    # Ways in besides the exam need a grade-12 level, and an exam total or a graduation score.
    teaching_law_other_total: float | None = None
    medicine_other_total: float | None = None
    nursing_other_total: float | None = None
    high_other_graduation: float | None = None
    nursing_other_graduation: float | None = None

    # By university code, where the school's admin has replaced the built-in rule.
    universities: tuple[tuple[str, UniversityRule], ...] = ()

    def graduation_priority(self, category: int) -> float:
        return {2: self.category_2_points, 3: self.category_3_points}.get(category, 0.0)

    def admission_priority(self, region: str, group: str) -> float:
        """Before the taper."""
        regions = {"KV1": self.kv1_points, "KV2-NT": self.kv2_nt_points, "KV2": self.kv2_points}
        groups = {"UT1": self.ut1_points, "UT2": self.ut2_points}
        return regions.get(region, 0.0) + groups.get(group, 0.0)


def floors(*points: float | None) -> dict[str, float | None]:
    groups = ("teaching", "arts_teaching", "medicine", "pharmacy", "health", "law")
    return {f"{group}_floor": floor for group, floor in zip(groups, points, strict=True)}


# What changed in each year. docs/admissions.md says how well each figure is sourced.
CHANGES: dict[int, dict[str, Any]] = {
    2000: {"kv1_points": 1.5, "kv2_nt_points": 1.0, "kv2_points": 0.5},
    2018: {"kv1_points": 0.75, "kv2_nt_points": 0.5, "kv2_points": 0.25},
    2019: {"exam_percent": 70},
    2023: {"taper_from": 22.5},
    2024: floors(19.0, 18.0, 22.5, 21.0, 19.0, None),
    2025: {
        "exam_percent": 50,
        "law_paper_floor": 6.0,
        **floors(19.0, 18.0, 20.5, 19.0, 17.0, 18.0),
    },
    2026: {
        **floors(20.0, 19.0, 22.0, 20.0, 18.0, 20.0),
        "max_certificate_bonus": 1.5,
        "max_wishes": 15,
        "teaching_within": 5,
        "minimum_total": 15.0,
        "teaching_law_other_total": 18.0,
        "medicine_other_total": 20.0,
        "nursing_other_total": 16.5,
        "high_other_graduation": 8.5,
        "nursing_other_graduation": 6.5,
    },
    # Unconfirmed: these two rest on one press report.
    2027: {"max_certificate_bonus": 0.5},
    2028: {"max_certificate_bonus": 0.0},
}


def built_in_rules(exam_year: int) -> Rules:
    rules = Rules(exam_year, assumed_from=LAST_KNOWN_YEAR if exam_year > LAST_KNOWN_YEAR else None)
    for year, changes in CHANGES.items():
        if year <= exam_year:
            rules = replace(rules, **changes)
    return rules

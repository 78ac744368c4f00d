"""What the ministry asks for teaching, law and the health professions, on top of any cut-off."""

from typing import NamedTuple

from predictions.catalogue.types import Programme
from predictions.situation.rules import Rules
from students.names import fold

FLOOR_GROUPS = ("", "teaching", "arts_teaching", "medicine", "pharmacy", "health", "law")
LAW = FLOOR_GROUPS.index("law")
GROUP_OF_MAJOR = {
    **dict.fromkeys(["7140206", "7140207", "7140221", "7140222"], "arts_teaching"),
    **dict.fromkeys(["7720101", "7720501"], "medicine"),
    **dict.fromkeys(["7720115", "7720201"], "pharmacy"),
    **dict.fromkeys(
        ["7720110", "7720301", "7720302", "7720502", "7720601", "7720602", "7720603"], "health"
    ),
}
# For programmes that go by their university's own code.
NAMES_IN_GROUP = {
    "arts_teaching": (
        "giao duc the chat",
        "huan luyen the thao",
        "su pham am nhac",
        "su pham my thuat",
    ),
    "medicine": ("y khoa", "y da khoa", "rang"),
    "pharmacy": ("duoc hoc", "y hoc co truyen"),
    "health": (
        "dieu duong",
        "ho sinh",
        "y hoc du phong",
        "ky thuat xet nghiem",
        "ky thuat hinh anh",
        "ky thuat phuc",
    ),
}


class EntryCondition(NamedTuple):
    """What takes the floor's place when the exam is not the way in.

    A student needs the level, and either of the two scores.
    """

    level: str
    exam_total: float
    graduation_score: float


def floor_group(programme: Programme) -> str:
    """Which of the ministry's floors applies, if any."""
    if programme.level != "university":
        return ""
    if programme.major in GROUP_OF_MAJOR:
        return GROUP_OF_MAJOR[programme.major]
    if not programme.major and (programme.teaching or programme.health):
        name = fold(programme.name)
        for group, beginnings in NAMES_IN_GROUP.items():
            if name.startswith(beginnings):
                return group
    if programme.teaching:
        return "teaching"
    return "law" if programme.law else ""


def floor_of(group: str, rules: Rules) -> float:
    return (getattr(rules, f"{group}_floor") or 0) if group else 0


def condition_of(group: str, rules: Rules) -> EntryCondition | None:
    if group in ("teaching", "law"):
        level = "Tốt"
        total = rules.teaching_law_other_total
        graduation = rules.high_other_graduation
    elif group in ("medicine", "pharmacy"):
        level, total, graduation = "Tốt", rules.medicine_other_total, rules.high_other_graduation
    else:
        level, total, graduation = "Khá", rules.nursing_other_total, rules.nursing_other_graduation
    return EntryCondition(level, total, graduation) if group and total and graduation else None

"""When marks were given, and which cohort is about to graduate."""

from itertools import product
from typing import NamedTuple

from django.utils import timezone

from students import curriculum
from students.core.language import say
from students.core.messages import Message, gettext_noop


class Period(NamedTuple):
    grade: int
    period: str
    sitting: int = 0

    @property
    def order(self) -> tuple[int, int, int]:
        return curriculum.period_order(self)

    @property
    def name(self) -> str:
        """Without the grade."""
        return say(self._name)

    @property
    def label(self) -> str:
        return say(self.message)

    @property
    def message(self) -> Message:
        if self.period == "exam":
            return self._name
        return Message(
            gettext_noop("%(period)s, grade %(grade)s"), {"period": self._name, "grade": self.grade}
        )

    @property
    def _name(self) -> Message:
        name = Message(curriculum.PERIOD_NAMES[self.period])
        if not self.sitting:
            return name
        return Message("%(name)s %(number)s", {"name": name, "number": self.sitting})


TRANSCRIPT = [
    Period(grade, period)
    for grade, period in product(curriculum.GRADES, curriculum.TRANSCRIPT_PERIODS)
]
TERMS = [period for period in TRANSCRIPT if period.period != "year"]
EXAM = Period(12, "exam")


def period_label(grade: int, period: str, sitting: int = 0) -> str:
    return Period(grade, period, sitting).label


def coming_exam_year() -> int:
    return curriculum.next_exam_year(timezone.localdate())

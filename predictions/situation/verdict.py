"""Whether a student is on course to graduate, in a few words that they may read themselves."""

from typing import NamedTuple

from predictions.situation.situations import Situation
from students.core.messages import gettext_noop


class GraduationVerdict(NamedTuple):
    words: str
    tone: str
    icon: str


FAILED = GraduationVerdict(gettext_noop("These results fall short of graduation"), "bad", "alert")
PASSED = GraduationVerdict(gettext_noop("These results are enough to graduate"), "good", "check")
UNKNOWN = GraduationVerdict(gettext_noop("Too few marks to judge graduation"), "quiet", "clock")
NOT_SURE = GraduationVerdict(gettext_noop("Graduation is not sure yet"), "warn", "alert")
KEEP_WORKING = GraduationVerdict(gettext_noop("Keep working toward graduation"), "match", "up")
ON_COURSE = GraduationVerdict(gettext_noop("On course to graduate"), "good", "check")


def verdict_of(situation: Situation) -> GraduationVerdict:
    if situation.failure:
        return FAILED
    if not situation.graduation:
        return UNKNOWN
    if situation.graduation.real:
        return PASSED
    if situation.figures_show_risk:
        return NOT_SURE
    # A counselor sees a risk that the figures do not. It is neither named nor contradicted.
    if situation.at_risk:
        return KEEP_WORKING
    return ON_COURSE

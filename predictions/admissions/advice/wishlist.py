"""A wish list's chances, and what is wrong with it."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from predictions.admissions.advice import simulation
from predictions.admissions.advice.electives import elective_choices, electives_for, opens
from predictions.admissions.chances.assessment import Assessment
from predictions.admissions.chances.chance import Chance
from predictions.admissions.chances.odds import SUREST
from predictions.catalogue.types import Programme
from predictions.scores.forest.outlook import Outlook
from predictions.situation.rules import Rules
from students.core.messages import Message, gettext_noop

POINTLESS_BELOW = 0.1  # of the years that clear a wish, the share in which an earlier one is missed
CLEARLY_EASIER = 1.0  # points; two wishes of like difficulty back each other up
MINIMUM_IN_DOUBT = 0.8

TOO_MANY = gettext_noop("Only the first %(count)s wishes count. Move this one up or remove it.")
TEACHING_TOO_LOW = gettext_noop(
    "Teacher training counts only in wishes 1 to %(count)s. Move it up."
)
PAPERS_NOT_SAT = gettext_noop("None of its combinations fits your exam papers.")
OTHER_ELECTIVES = gettext_noop("It needs other electives than the rest of the list.")
NO_FORECAST = gettext_noop("There is no forecast yet for the papers that it takes.")
POINTLESS = gettext_noop(
    "Wish %(rank)s is easier and comes first, so you would hardly ever land here. "
    "If you prefer this one, move it up."
)
REPEATED = gettext_noop("This is the same programme as wish %(rank)s. Remove one of the two.")
NO_ONE_PAIR = gettext_noop("No choice of electives fits every wish.")
UNDER_MINIMUM = gettext_noop(
    "Universities ask for at least %(points)s points in three papers. "
    "Keep a college in mind as well."
)
NO_SAFE_CHOICE = gettext_noop("The list has no safe choice yet.")


@dataclass
class WishLine:
    rank: int
    programme: Programme
    uncounted: Message | None = None  # why the rules on number and order leave it out
    fits: bool = True  # the student's papers
    detail: Chance | None = None
    landing: float | None = None  # the chance of ending up here
    problems: list[Message] = field(default_factory=list)

    @property
    def counts(self) -> bool:
        return not self.uncounted

    @property
    def chance(self) -> float | None:
        """Of meeting its cut-off, whatever the other wishes."""
        return self.detail.probability if self.detail else None

    @property
    def band(self) -> str:
        return self.detail.band if self.detail else ""


@dataclass
class WishStatus:
    wishes: list[WishLine]
    miss_all: float | None = None  # of the wishes that have a chance; None if none has
    assumed_electives: tuple[str, ...] = ()  # while the student has not chosen: see `electives_for`
    no_safe_choice: bool = False
    problems: list[Message] = field(default_factory=list)  # of the list as a whole
    assessment: Assessment | None = field(default=None, repr=False)

    @property
    def tone(self) -> str:
        """Good while the chance of missing every wish shows as 5% or less, and bad from 30%."""
        miss_all = self.miss_all or 0
        return "good" if miss_all <= 0.075 else "warn" if miss_all < 0.275 else "bad"

    @property
    def electives_misfit(self) -> bool:
        return not all(line.fits for line in self.wishes)

    @property
    def unrated(self) -> int:
        return sum(line.counts and line.fits and not line.detail for line in self.wishes)


def check(
    programmes: Sequence[Programme], rules: Rules, outlook: Outlook, assessment: Assessment | None
) -> WishStatus:
    """Each wish by itself.

    Without an assessment only the rules are checked, and `outlook` need hold no scores.
    """
    status = WishStatus([WishLine(rank, programme) for rank, programme in enumerate(programmes, 1)])
    for line in status.wishes:
        line.uncounted = order_problem(line.rank, line.programme.teaching, rules)
        # Two entries of an older catalogue can turn out to be one programme.
        if (first := programmes.index(line.programme) + 1) < line.rank:
            line.uncounted = Message(REPEATED, {"rank": first})
        if line.uncounted:
            line.problems.append(line.uncounted)
    electives = electives_for(programmes, outlook, assessment)
    if assessment and electives and not outlook.electives_known:
        status.assumed_electives = electives
        assessment = assessment.with_electives(electives)
    status.assessment = assessment
    if assessment and programmes:
        for line, detail in zip(status.wishes, assessment.of_each(programmes), strict=True):
            line.detail = detail
    check_papers(status, electives, outlook)
    if assessment and programmes:
        check_chances(status, assessment)
    return status


def simulated(status: WishStatus) -> WishStatus:
    """Adds the slower chances of a checked list as a whole."""
    if status.wishes and status.assessment:
        simulate(status, status.assessment)
    return status


def order_problem(rank: int, is_teaching: bool, rules: Rules) -> Message | None:
    """Why a wish in this place would not count."""
    if rules.max_wishes and rank > rules.max_wishes:
        return Message(TOO_MANY, {"count": rules.max_wishes})
    if rules.teaching_within and is_teaching and rank > rules.teaching_within:
        return Message(TEACHING_TOO_LOW, {"count": rules.teaching_within})
    return None


def check_papers(status: WishStatus, electives: tuple[str, ...], outlook: Outlook) -> None:
    """The papers do not matter to a wish that is within reach by another way in."""
    others = [] if outlook.electives_known else elective_choices(outlook)
    for line in status.wishes:
        is_within_reach = line.band not in ("", "far")
        if is_within_reach or not line.programme.options:
            continue
        if not opens(electives, line.programme, outlook):
            line.fits = False
            possible = any(opens(papers, line.programme, outlook) for papers in others)
            line.problems.append(Message(OTHER_ELECTIVES if possible else PAPERS_NOT_SAT))
    if status.electives_misfit and not outlook.electives_known:
        status.problems.append(Message(NO_ONE_PAIR))


def check_chances(status: WishStatus, assessment: Assessment) -> None:
    for line in status.wishes:
        if not line.detail and line.fits and line.programme.options:
            line.problems.append(Message(NO_FORECAST))
    # After a failed exam no wish can be safe, and that is not what to tell the student.
    if not assessment.pass_chance:
        return
    wants_university = any(line.programme.level == "university" for line in status.wishes)
    if wants_university and assessment.minimum_chance < MINIMUM_IN_DOUBT:
        status.problems.append(Message(UNDER_MINIMUM, {"points": assessment.rules.minimum_total}))
    if not any(chance.band == "safe" for chance in counted_chances(status).values()):
        status.no_safe_choice = True
        status.problems.append(Message(NO_SAFE_CHOICE))


def counted_chances(status: WishStatus) -> dict[int, Chance]:
    """By rank."""
    lines = status.wishes[: simulation.MOST_WISHES]
    return {line.rank: line.detail for line in lines if line.counts and line.detail}


def simulate(status: WishStatus, assessment: Assessment) -> None:
    if counted := counted_chances(status):
        clears = simulation.cleared(assessment, list(counted.values()))
        landings, miss_all = simulation.landings(clears)
        status.miss_all = max(miss_all, 1 - SUREST)
        for number, rank in enumerate(counted):
            status.wishes[rank - 1].landing = landings[number]
            if earlier := overshadowed_by(number, counted, clears):
                status.wishes[rank - 1].problems.append(Message(POINTLESS, {"rank": earlier}))
    elif not status.unrated:
        status.miss_all = SUREST


def overshadowed_by(number: int, counted: dict[int, Chance], clears: np.ndarray) -> int | None:
    """The rank of an earlier, easier wish that is nearly always cleared when this one is."""
    ranks, chances = list(counted), list(counted.values())
    escapes = (~clears[:number, clears[number]]).mean(axis=1)
    for earlier in range(number):
        easier = chances[earlier].margin_on_30 - chances[number].margin_on_30 >= CLEARLY_EASIER
        if easier and escapes[earlier] < POINTLESS_BELOW and chances[number].band != "far":
            return ranks[earlier]
    return None

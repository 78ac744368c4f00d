"""One way into one programme, as a page tells it.

Only the probability is worked out before it is asked for.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain

from predictions.admissions import credentials
from predictions.admissions.chances import wording
from predictions.admissions.chances.formulas import Formula, Part, converted
from predictions.admissions.chances.market import REASONS
from predictions.admissions.chances.movement import MEDIAN
from predictions.admissions.chances.odds import CLOSED, Odds
from predictions.admissions.chances.ways import Offer
from predictions.catalogue.methods import METHOD_NAMES
from predictions.catalogue.types import Cutoff, Programme
from predictions.situation.rules import FULL_SCALE
from students import curriculum
from students.core.messages import Message, gettext_noop

# The lowest chance of each band. They lie where the chance as shown, in steps of 5%, turns 90%, 50%
# and 15%.
SAFE, MATCH, REACH = 0.875, 0.475, 0.125
BAND_NAMES = {
    "reach": gettext_noop("Reach"),
    "match": gettext_noop("Match"),
    "safe": gettext_noop("Safe"),
    "far": gettext_noop("Long shot"),
}
NOTICEABLE = 0.2  # a move of a cut-off, on 30 points, that deserves a reason


@dataclass(frozen=True)
class Chance:
    """Points are on the cut-off's own scale."""

    odds: Odds = field(repr=False, compare=False)
    row: int
    probability: float
    # A condition on the chance, such as choosing other electives. It replaces any other warning.
    proviso: Message | None = None

    @property
    def offer(self) -> Offer:
        return self.odds.offers.rows[self.row]

    @property
    def programme(self) -> Programme:
        return self.offer.programme

    @property
    def cutoff(self) -> Cutoff:
        return self.offer.cutoff

    @property
    def method(self) -> str:
        return self.cutoff.method

    @property
    def band(self) -> str:
        return band_of(self.probability)

    @cached_property
    def formula_number(self) -> int:
        return int(self.odds.scoring.best[self.odds.offers.menu[self.row]])

    @property
    def formula(self) -> Formula:
        return self.odds.offers.menus.formulas[self.formula_number]

    @property
    def combination(self) -> str:
        return self.formula.combination

    @property
    def papers(self) -> tuple[str, ...]:
        return self.formula.papers

    @property
    def certificate(self) -> str:
        part = self.formula.certificate
        return converted(part, self.odds.candidate.credentials)[1] if part else ""

    @property
    def way(self) -> Message:
        """Such as "Exam scores with IELTS, D14"."""
        way = Message(METHOD_NAMES[self.method])
        if self.method == "exam" and self.counts_marks:
            way = Message(wording.MIXED_WITH_TRANSCRIPT)
        if self.certificate:
            way = Message(
                wording.WITH_CERTIFICATE,
                {"method": way, "certificate": credentials.NAMES[self.certificate]},
            )
        return (
            Message("%(way)s, %(code)s", {"way": way, "code": self.combination})
            if self.combination
            else way
        )

    @property
    def terms(self) -> list[tuple[Part, float, float]]:
        """Each part of the total, with its mark out of 10 and its weight."""
        values = self.odds.scoring.values
        return [(part, values[part], weight * self.stretch) for part, weight in self.formula.terms]

    @property
    def counts_marks(self) -> bool:
        sources = [part.source for part, _ in self.formula.terms]
        return any(source.startswith(("transcript", "grade12")) for source in sources)

    @property
    def counts_marks_so_far(self) -> bool:
        """Whether the total rests on a transcript that is not finished."""
        marks = self.odds.candidate.marks
        return self.counts_marks and marks is not None and not marks.is_finished

    @property
    def stretch(self) -> float:
        """From 30 points to the cut-off's scale."""
        return (self.cutoff.scale or FULL_SCALE) / FULL_SCALE

    @cached_property
    def total(self) -> float:
        """With bonus and priority."""
        return self.on_own_scale(self.odds.scoring.scores[self.formula_number])

    @property
    def before_priority(self) -> float:
        scoring, number = self.odds.scoring, self.formula_number
        return self.on_own_scale(min(scoring.plain[number] + scoring.bonus[number], FULL_SCALE))

    @property
    def bonus(self) -> float:
        return round(
            self.before_priority - self.on_own_scale(self.odds.scoring.plain[self.formula_number]),
            2,
        )

    @property
    def priority(self) -> float:
        """After the taper."""
        return round(self.total - self.before_priority, 2)

    @property
    def last_cutoff(self) -> float:
        """For this combination, which may have needed more or less than the published figure."""
        return round((self.cutoff.score or 0) + self.offer.offset, 2)

    @cached_property
    def expected_cutoff(self) -> float:
        return round(float(self.odds.market.quantiles[MEDIAN, self.row]) * self.stretch, 2)

    @property
    def margin(self) -> float:
        return self.total - self.expected_cutoff

    @property
    def margin_on_30(self) -> float:
        return self.margin / self.stretch

    @cached_property
    def obstacle(self) -> Message | None:
        """A rule that holds the chance down, whatever the cut-off."""
        return self.proviso or self.odds.obstacle(self.row, self.probability)

    @property
    def caveat(self) -> Message | None:
        """What is not known about this way in."""
        if self.odds.market.unconfirmed[self.row]:
            return Message(wording.UNCONFIRMED, {"year": self.odds.rules.exam_year})
        return Message(wording.UNKNOWN_ORDER) if self.formula.unevenness else None

    @cached_property
    def why_it_moves(self) -> Message | None:
        """The largest reason why the expected cut-off differs from the last one."""
        market = self.odds.market
        move = (self.expected_cutoff - self.last_cutoff) / self.stretch
        if abs(move) < NOTICEABLE:
            return None
        floor = float(market.floor[self.row])
        if (
            move > 0
            and self.method == "exam"
            and abs(self.expected_cutoff / self.stretch - floor) < 0.01
        ):
            return Message(wording.RAISED_BY_FLOOR, {"points": floor})
        reason = REASONS[int((market.reasons[:, self.row] * move).argmax())]
        is_known = reason == "shift" and market.results_in
        rise, fall = (
            (wording.SCORES_ROSE, wording.SCORES_FELL) if is_known else wording.WHY_IT_MOVES[reason]
        )
        return Message(rise if move > 0 else fall, {"year": self.cutoff.year})

    @cached_property
    def others(self) -> list["Chance"]:
        """The student's best by each other method, the likeliest first.

        A certificate shows only where it helps.
        """
        if len(self.odds.offers.rows_of[self.programme]) == 1:
            return []
        others, seen = [], {(self.method, True), (self.method, self.offer.certified)}
        for way in ways_into(self.odds, [self.programme])[0]:
            if (way.method, way.offer.certified) not in seen:
                others.append(way)
                seen |= {(way.method, True), (way.method, way.offer.certified)}
        return others

    def on_own_scale(self, points: float) -> float:
        return curriculum.round_half_up(round(float(points) * self.stretch, 9), 2)


def ways_into(odds: Odds, programmes: Sequence[Programme]) -> list[list[Chance]]:
    """For each programme, the cut-offs that are open to the candidate, the likeliest first."""
    spans = [odds.offers.rows_of.get(programme, ()) for programme in programmes]
    rated = odds.rated(list(chain.from_iterable(spans)))
    found = []
    for span in spans:
        open_rows = [row for row in span if rated[row].chance != CLOSED]
        open_rows.sort(key=lambda row: -rated[row].merit)
        found.append([Chance(odds, row, rated[row].chance) for row in open_rows])
    return found


def band_of(probability: float) -> str:
    for band, lowest in (("safe", SAFE), ("match", MATCH), ("reach", REACH)):
        if probability >= lowest:
            return band
    return "far"

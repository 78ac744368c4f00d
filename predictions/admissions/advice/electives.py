"""Which electives open which programmes, and where more study would help most."""

from collections.abc import Sequence
from functools import cached_property, lru_cache
from itertools import combinations
from typing import NamedTuple

import numpy as np

from predictions.admissions.chances.assessment import Assessment
from predictions.admissions.chances.chance import MATCH
from predictions.admissions.chances.formulas import formula_of
from predictions.catalogue.types import Programme
from predictions.scores.forest.combinations import TRADITIONAL, open_to
from predictions.scores.forest.estimates import Estimate
from predictions.scores.forest.outlook import Outlook
from predictions.situation.graduation import GraduationRecord
from predictions.situation.graduation_risk import Prospects, prospects
from students import curriculum
from students.core.messages import Message, gettext_noop

HALF_POINT = 0.5
# Wanted programmes; past this, working out every chance for every pair would slow the page.
MANY = 500
# A change of elective is worth raising when it gives this many times the programmes, and this
# many more of them, while adding no more than this to the risk of not graduating.
WORTH_TIMES, WORTH_MORE, MOST_ADDED_RISK = 1.5, 20, 0.01
PROMISING_TIMES = 1.2  # by the rough count; only such changes are counted properly

CHANGE = gettext_noop(
    "With %(take)s in place of %(drop)s, %(after)s programmes would be within reach instead of "
    "%(before)s."
)


class Pair:
    """Two electives, or until 2024 one block.

    Chances are slow to work out for every pair, so pairs are first sorted by a rough count.
    `wanted` holds positions in `offers.programmes`.
    """

    def __init__(
        self, papers: tuple[str, ...], assessment: Assessment, record: GraduationRecord | None
    ) -> None:
        outlook = assessment.candidate.outlook
        self.papers = papers
        self.record = record
        self.chosen = outlook.electives_known and set(outlook.electives) <= set(papers)
        self.assessment = assessment.with_electives(papers)

    def in_reach(self, wanted: np.ndarray) -> int:
        """How many have an even chance or better."""
        if len(wanted) > MANY:
            return int(self.assessment.meets_expected()[wanted].sum())
        return int((self.assessment.of_positions(wanted) >= MATCH).sum())

    def roughly_in_reach(self, wanted: np.ndarray) -> int:
        best_three = np.sort(self.assessment.scores)[-3:].sum()
        if best_three < (self.assessment.rules.minimum_total or 0):
            return 0
        return int(self.assessment.roughly_meets_expected[wanted].sum())

    @cached_property
    def graduation(self) -> Prospects | None:
        return prospects(self.assessment.rules, self.assessment.candidate.outlook, self.record)

    @property
    def fail_chance(self) -> float:
        return self.graduation.fail_chance if self.graduation else 0

    @cached_property
    def totals(self) -> list[tuple[str, Estimate]]:
        return best_totals(self.assessment)


class Gain(NamedTuple):
    paper: str
    chance: float  # added to the average wanted programme


class ElectiveChange(NamedTuple):
    papers: tuple[str, ...]
    drop: str
    take: str
    before: int  # programmes with an even chance or better
    after: int

    @property
    def message(self) -> Message:
        drop = Message(curriculum.SUBJECT_NAMES[self.drop])
        take = Message(curriculum.SUBJECT_NAMES[self.take])
        values = {"drop": drop, "take": take, "before": self.before, "after": self.after}
        return Message(CHANGE, values)


def elective_choices(outlook: Outlook) -> list[tuple[str, ...]]:
    """Of the subjects studied or chosen, or of all while nothing is known about them."""
    year = outlook.exam_year
    studied = list(curriculum.elective_papers(year))
    if outlook.papers:
        known = {*outlook.papers, *outlook.electives, *outlook.unsat}
        studied = [paper for paper in studied if paper in known]
    if year >= curriculum.NEW_EXAM_YEAR:
        return list(combinations(studied, 2))
    choices = []
    for block in curriculum.blocks(year).values():
        if papers := tuple(paper for paper in block if paper in studied):
            choices.append(papers)
    return choices


def opens(electives: Sequence[str], programme: Programme, outlook: Outlook) -> bool:
    """Whether these electives complete one of the programme's combinations."""
    scored = {*curriculum.fixed_papers(outlook.exam_year), *electives}.difference(outlook.unsat)
    return any(papers <= scored for papers in accepted_papers(programme, outlook.language))


@lru_cache(maxsize=4096)
def accepted_papers(programme: Programme, language: str) -> set[frozenset[str]]:
    accepted = set()
    for formula in map(formula_of, programme.options):
        if formula.language in (None, language):
            accepted.add(frozenset(formula.papers))
    return accepted


def electives_for(
    wished: Sequence[Programme], outlook: Outlook, assessment: Assessment | None
) -> tuple[str, ...]:
    """The student's own, or while those are open the ones that all advice assumes.

    These open the most wishes, and then put the most programmes within reach. So adding a programme
    that was suggested on this assumption never changes it.
    """
    chooses_two = outlook.exam_year >= curriculum.NEW_EXAM_YEAR
    if outlook.electives_known and (chooses_two or outlook.has_sat):
        return outlook.electives
    opened = {}
    for papers in elective_choices(outlook):
        if set(outlook.electives) <= set(papers):
            each = [opens(papers, programme, outlook) for programme in wished]
            opened[papers] = (sum(each), each)  # of two that open as many, the earlier wishes win
    if not opened:
        return outlook.electives
    most = max(opened.values())
    best = [papers for papers in opened if opened[papers] == most]
    if len(best) == 1 or not assessment:
        return best[0]
    return max(best, key=lambda papers: rough_merit(assessment.with_electives(papers)))


def rough_merit(trial: Assessment) -> tuple[int, float]:
    return int(trial.roughly_meets_expected.sum()), float(trial.scores.mean())


def pairs_of(assessment: Assessment, record: GraduationRecord | None) -> list[Pair]:
    choices = elective_choices(assessment.candidate.outlook)
    return [Pair(papers, assessment, record) for papers in choices]


def roughly_best_first(pairs: list[Pair], wanted: np.ndarray) -> list[Pair]:
    def merit(pair: Pair) -> tuple[int, float]:
        return pair.roughly_in_reach(wanted), float(pair.assessment.scores.sum())

    return sorted(pairs, key=merit, reverse=True)


def best_change(pairs: list[Pair], wanted: np.ndarray, wished: np.ndarray) -> ElectiveChange | None:
    """The swap of one elective that puts the most programmes within reach, if that is many more.

    It must keep every wish that is within reach, and make graduation no riskier.
    """
    forecast = [pair for pair in pairs if set(pair.papers) <= set(pair.assessment.papers)]
    now = next((pair for pair in forecast if pair.chosen), None)
    if not now:
        return None
    chosen = set(now.papers)
    promising = PROMISING_TIMES * now.roughly_in_reach(wanted)
    swaps = []
    for pair in forecast:
        if len(chosen.intersection(pair.papers)) == 1 and pair.roughly_in_reach(wanted) > promising:
            swaps.append(pair)
    if not swaps:
        return None
    before = now.in_reach(wanted)
    within_reach = wished[now.assessment.of_positions(wished) >= MATCH]
    for pair in roughly_best_first(swaps, wanted):
        after = pair.in_reach(wanted)
        if after < max(WORTH_TIMES * before, before + WORTH_MORE):
            break
        keeps_wishes = (pair.assessment.of_positions(within_reach) >= MATCH).all()
        if keeps_wishes and pair.fail_chance <= now.fail_chance + MOST_ADDED_RISK:
            (drop,) = chosen.difference(pair.papers)
            (take,) = set(pair.papers) - chosen
            return ElectiveChange(pair.papers, drop, take, before, after)
    return None


def half_point_gains(assessment: Assessment, wanted: np.ndarray) -> list[Gain]:
    """For each paper still to be sat, the most helpful first. Empty when none helps."""
    wanted = wanted[:: 1 + len(wanted) // MANY]  # an even sample gives the same mean
    before = assessment.of_positions(wanted)
    is_open = before >= 0
    if not is_open.any():
        return []
    gains = []
    for paper in assessment.papers:
        if not assessment.candidate.outlook.papers[paper].real:
            added = assessment.improved(paper, HALF_POINT).of_positions(wanted) - before
            gains.append(Gain(paper, float(added[is_open].mean())))
    if all(gain.chance <= 0.001 for gain in gains):
        return []
    return sorted(gains, key=lambda gain: -gain.chance)


def best_totals(assessment: Assessment) -> list[tuple[str, Estimate]]:
    """The highest, and the next of those that most programmes take."""
    outlook = assessment.candidate.outlook
    codes: dict[frozenset[str], str] = {}
    for combination in open_to(assessment.papers, outlook.exam_year, outlook.language):
        papers = frozenset(combination.papers)
        # Of two codes for the same papers, the better known stays.
        if codes.get(papers) not in TRADITIONAL:
            codes[papers] = combination.code
    ranked = sorted(codes, key=lambda papers: -sum(outlook.papers[paper].score for paper in papers))
    others = sorted(ranked[1:], key=lambda papers: codes[papers] not in TRADITIONAL)
    return [(codes[papers], outlook.total(sorted(papers))) for papers in ranked[:1] + others[:1]]

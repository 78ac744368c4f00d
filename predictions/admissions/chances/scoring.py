"""One candidate's totals by every formula, and the best that each menu gives them."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from predictions.admissions.chances.candidate import ExamCandidate
from predictions.admissions.chances.difficulty import shock_variance
from predictions.admissions.chances.formulas import Part, converted
from predictions.admissions.chances.groups import Groups
from predictions.admissions.chances.market import Market
from predictions.admissions.chances.offers import Menus
from predictions.catalogue.methods import TEST_SCALES
from predictions.situation.draws import Array, paper_draws
from students import curriculum

DRAWS = 64
NO_CHOICE = -1


class Totals(NamedTuple):
    """Per choice. The variances are the student's own, with the year's difficulty held still."""

    mean: Array  # of the admission score
    variance: Array
    shock: Array  # the standard deviation that the year's difficulty adds to it
    # Of the three papers with priority and no bonus, which a floor is held against.
    floor_mean: Array
    floor_variance: Array
    exam_mean: Array  # of the plain exam total that every university asks for
    exam_variance: Array  # with the year's difficulty


class Scoring:
    """One candidate's scores by every formula.

    Menus that leave the candidate the same formulas make one *choice*, which is worked out once.
    """

    def __init__(self, candidate: ExamCandidate, market: Market) -> None:
        self.candidate, self.rules, self.menus = candidate, market.rules, market.offers.menus
        outlook, year = candidate.outlook, market.rules.exam_year
        self.papers = outlook.sitting
        self._paper_draws: dict[int, Array] = {}
        self.settled = curriculum.can_sit_together(self.papers, year)
        menus, known = self.menus, self.known_parts()
        self.values = {part: value for part, value in known.items() if part in menus.columns}
        self.columns = [menus.columns[part] for part in self.values]
        values, has = np.zeros(len(menus.columns)), np.zeros(len(menus.columns), np.float32)
        values[self.columns], has[self.columns] = list(self.values.values()), 1

        # The rest is per formula, at the scores as they are forecast.
        is_choosing = not self.settled and curriculum.can_sit_together(outlook.electives, year)
        is_open = market.open_formulas(outlook.electives if is_choosing else (), outlook.language)
        self.usable = is_open & (menus.needs @ has == menus.needed)
        self.plain = menus.weights @ values
        from_certificate = np.append(values, 0)[menus.bonus_column]
        self.bonus = np.minimum(candidate.bonus + from_certificate, self.rules.max_bonus)
        scores = candidate.with_priority(self.plain + self.bonus, self.rules)
        self.scores = np.where(self.usable, scores, -1)

    def known_parts(self) -> dict[Part, float]:
        """What the candidate has, each out of 10."""
        candidate, limit = self.candidate, self.rules.max_certificate_bonus
        values = {
            Part("exam", paper): candidate.outlook.papers[paper].score for paper in self.papers
        }
        if marks := candidate.marks:
            values |= transcript_parts(marks.means, marks.grade12)
        for test, scale in TEST_SCALES.items():
            if test in candidate.credentials:
                values[Part(test)] = 10 * candidate.credentials[test] / scale
        return values | self.menus.remembered(
            certificate_points, tuple(candidate.credentials.items()), limit
        )

    @cached_property
    def best(self) -> np.ndarray:
        """Per menu, the formula with the highest score.

        Of equals, the one that was listed first.
        """
        best_last = np.argsort(-self.scores, kind="stable")[::-1]
        place = np.empty_like(best_last)
        place[best_last] = np.arange(len(place))
        return best_last[self.menus.highest(place)]

    @cached_property
    def choice(self) -> np.ndarray:
        """Per menu. NO_CHOICE where the candidate can use none of its formulas."""
        return self._choices[0]

    @cached_property
    def _choices(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Each menu's choice, the formulas of all choices in one list, and where each starts."""
        menus = self.menus
        is_open = self.usable[self.best]
        # The system takes whichever combination turns out best, but not across electives never sat
        # together. Elsewhere a menu comes down to its best formula.
        has_rivals = is_open & menus.uses_exam & self.settled
        is_single = np.zeros(len(self.usable), dtype=bool)
        is_single[self.best[is_open & ~has_rivals]] = True
        singles, number = np.flatnonzero(is_single), np.cumsum(is_single) - 1
        choice = np.where(is_open, number[self.best], NO_CHOICE)
        if not has_rivals.any():
            return choice, singles, np.arange(len(singles))
        number, members, starts = menus.remembered(
            rivals_in, (self.usable & menus.takes_exam).tobytes()
        )
        choice = np.where(has_rivals, len(singles) + number, choice)
        starts = np.append(np.arange(len(singles)), len(singles) + starts)
        return choice, np.append(singles, members), starts

    @cached_property
    def totals(self) -> Totals:
        _, members, starts = self._choices
        formulas, member = np.unique(members, return_inverse=True)
        best_of = Groups(member, starts).highest

        draws, shocks = self.draws(DRAWS), self.shocks
        three = self.menus.three[formulas][:, self.columns].astype(float)
        is_complete = three.sum(axis=1) == 3
        is_sat = three @ [part.source == "exam" for part in self.values] == 3
        plain = three @ draws
        three_shock = best_of(shock_variance(three * shocks))

        mean, variance = moments(best_of(self.admission_scores(formulas, draws)))
        floor_mean, floor_variance = moments(
            self.candidate.with_priority(best_of(plain), self.rules)
        )
        core, core_shock = self.core_total(DRAWS)
        exam_mean, exam_variance = moments(np.maximum(best_of(plain * is_sat[:, None]), core))

        values = np.array(list(self.values.values()))
        variance_of_three = (three @ values**2 / 3 - (three @ values / 3) ** 2) * is_complete
        unknown_order = best_of(self.menus.unevenness[formulas] * np.maximum(variance_of_three, 0))
        return Totals(
            mean=mean,
            variance=variance + unknown_order,
            shock=np.sqrt(best_of(shock_variance(self.weights_of(formulas) * shocks))),
            floor_mean=floor_mean,
            floor_variance=floor_variance,
            exam_mean=exam_mean,
            exam_variance=exam_variance + np.where(best_of(is_sat), three_shock, core_shock),
        )

    def scores_in(self, choices: np.ndarray, count: int) -> Array:
        """These choices by `count` draws."""
        _, members, starts = self._choices
        draws, ends = self.draws(count), np.append(starts[1:], len(members))
        scores = {}
        for choice in set(choices):
            formulas = members[starts[choice] : ends[choice]]
            scores[choice] = self.admission_scores(formulas, draws).max(axis=0)
        return np.array([scores[choice] for choice in choices])

    def admission_scores(self, formulas: np.ndarray, draws: Array) -> Array:
        totals = self.weights_of(formulas) @ draws + self.bonus[formulas, None]
        return self.candidate.with_priority(totals, self.rules)

    def weights_of(self, formulas: np.ndarray) -> Array:
        """These formulas by the candidate's parts."""
        return self.menus.weights[formulas][:, self.columns]

    def draws(self, count: int) -> Array:
        """A row for each part of a formula, and a column for each random draw.

        Exam papers and an unfinished transcript vary, and everything else is known.
        """
        candidate, papers = self.candidate, self.paper_draws(count)
        drawn = {Part("exam", paper): row for paper, row in zip(self.papers, papers, strict=True)}
        if candidate.marks and not candidate.marks.is_finished:
            drawn |= transcript_parts(*candidate.marks.drawn(count))
        draws = np.empty((len(self.values), count))
        for row, (part, value) in enumerate(self.values.items()):
            draws[row] = drawn.get(part, value)
        return draws

    def paper_draws(self, count: int) -> Array:
        if count not in self._paper_draws:
            self._paper_draws[count] = paper_draws(
                self.candidate.outlook, self.papers, count, shock=False
            )
        return self._paper_draws[count]

    @cached_property
    def shocks(self) -> Array:
        """Per part, the standard deviation that the year's difficulty adds."""
        papers = self.candidate.outlook.papers
        return np.array(
            [papers[part.subject].shock_sd if part.source == "exam" else 0 for part in self.values]
        )

    def core_total(self, count: int) -> tuple[Array, float]:
        """Draws of Toán, Văn and the best other paper, and the variance that the year adds.

        This total can meet the minimum for any way in.
        """
        outlook, draws = self.candidate.outlook, self.paper_draws(count)
        estimates = [outlook.papers[paper] for paper in self.papers]
        is_compulsory = [paper in curriculum.COMPULSORY_PAPERS for paper in self.papers]
        ranked = sorted(
            range(len(estimates)), key=lambda row: (not is_compulsory[row], -estimates[row].score)
        )
        third = draws[ranked[2:]].max(axis=0) if self.settled else draws[ranked[2]]
        shocks = np.array([estimates[row].shock_sd for row in ranked[:3]])
        return draws[ranked[:2]].sum(axis=0) + third, float(shock_variance(shocks))


def certificate_points(
    menus: Menus, scores: tuple[tuple[str, float], ...], most_bonus: float | None
) -> dict[Part, float]:
    """What each university's table gives.

    Cached, since a page tries one student with many electives.
    """
    found, by_kind = {}, dict(scores)
    for part in menus.certificate_parts if scores else ():
        points = converted(part, by_kind)[0]
        if part.source == "bonus" and most_bonus is not None:
            points = min(points, most_bonus)
        if points:
            found[part] = points
    return found


def transcript_parts(means: Mapping[str, Any], grade12: Mapping[str, Any]) -> dict[Part, Any]:
    """From marks by subject, or from arrays of draws of them."""
    parts: dict[Part, Any] = {}
    for source, marks in (("transcript", means), ("grade12", grade12)):
        parts |= {Part(source, subject): mark for subject, mark in marks.items()}
        parts[Part(f"{source}_average")] = sum(marks.values()) / len(marks)
    return parts


def rivals_in(menus: Menus, usable: bytes) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Number each menu's set of usable formulas, and list the sets as `_choices` does.

    `usable` has a byte for each formula. Cached, since it turns on which marks a student has and
    not on their values.
    """
    counts = np.frombuffer(usable, dtype=bool)[menus.entry_formula]
    signatures = np.add.reduceat(menus.tokens * counts, menus.starts)
    open_menus = np.flatnonzero(signatures)
    number = np.full(len(signatures), NO_CHOICE, dtype=np.int32)
    _, first, number[open_menus] = np.unique(
        signatures[open_menus], return_index=True, return_inverse=True
    )
    entries = np.flatnonzero(counts & np.isin(menus.entry_menu, open_menus[first]))
    entries = entries[np.argsort(number[menus.entry_menu[entries]], kind="stable")]
    starts = np.flatnonzero(np.diff(number[menus.entry_menu[entries]], prepend=NO_CHOICE))
    return number, menus.entry_formula[entries], starts


def moments(draws: Array) -> tuple[Array, Array]:
    """Each row's mean and variance.

    The mean is rounded as a score is, to two decimals with a half going up.
    """
    mean = draws.sum(axis=1) / draws.shape[1]
    variance = np.einsum("ij,ij->i", draws, draws) / draws.shape[1] - mean**2
    return np.round(mean + 1e-9, 2), np.maximum(variance, 0)

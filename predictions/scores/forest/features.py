"""What the model sees: one row for each student and subject.

Every feature rises with every mark. With weights that are never negative and trees that never step
down, a better mark cannot lower a forecast.
"""

from itertools import permutations

import numpy as np

from predictions.scores.forest.cohort import COLUMN, SUBJECTS, TERMS, Array, average, fill
from predictions.scores.forest.estimates import are_related
from students.core.messages import gettext_noop

FEATURES = {
    "own": gettext_noop("The subject's marks as a whole"),
    "grade_10": gettext_noop("The subject in grade 10"),
    "grade_11": gettext_noop("The subject in grade 11"),
    "term_5": gettext_noop("The subject in term 1 of grade 12"),
    "term_6": gettext_noop("The subject in term 2 of grade 12"),
    "related": gettext_noop("Related subjects"),
    "overall": gettext_noop("All subjects"),
    "math": gettext_noop("Mathematics"),
    "literature": gettext_noop("Literature"),
    "foreign_language": gettext_noop("Foreign language"),
}
TERM_WEIGHTS = 1.25 ** np.arange(TERMS)[:, None]  # later terms say more


def _related_subjects() -> Array:
    """For each pair of subjects, 1 if they are two of one family, as physics and chemistry are."""
    related = np.zeros((len(SUBJECTS), len(SUBJECTS)))
    for first, second in permutations(SUBJECTS, 2):
        related[COLUMN[first], COLUMN[second]] = are_related(first, second)
    return related


RELATED = _related_subjects()


def features(standardised: Array) -> Array:
    """By student, subject and feature.

    A missing term takes the subject's mean, a missing subject its related subjects', and those the
    overall mean.
    """
    subjects = average(standardised, 1, TERM_WEIGHTS)
    overall = fill(average(subjects, 1), 0)[:, None]
    relatives = np.isfinite(subjects) @ RELATED
    related = fill(
        fill(subjects, 0) @ RELATED / np.where(relatives > 0, relatives, np.nan), overall
    )
    own = fill(subjects, related)
    grade_10, grade_11 = average(standardised[:, :2], 1), average(standardised[:, 2:4], 1)
    periods = [grade_10, grade_11, standardised[:, 4], standardised[:, 5]]
    core = [own[:, [COLUMN[subject]]] for subject in ("math", "literature", "foreign_language")]
    columns = [own, *(fill(period, own) for period in periods), related, overall, *core]
    return np.stack(np.broadcast_arrays(*columns), axis=-1)


def stages(marks: Array) -> Array:
    """By student and subject, the latest term with a mark; -1 where there is none."""
    return (np.isfinite(marks) * np.arange(1, TERMS + 1)[:, None]).max(axis=1) - 1


def gaps(marks: Array) -> Array:
    """By student and subject, the share of the terms up to its stage that have no mark."""
    return 1 - np.isfinite(marks).sum(axis=1) / np.maximum(stages(marks) + 1, 1)

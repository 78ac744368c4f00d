"""What transcripts, tests and certificates open for a student, and why some give no chance."""

import numpy as np

from predictions.admissions import credentials
from predictions.admissions.chances.assessment import Assessment
from predictions.admissions.chances.chance import MATCH, ways_into
from predictions.admissions.chances.ways import METHODS, other_cutoffs, why_unusable
from predictions.catalogue.methods import TEST_SCALES
from predictions.catalogue.types import Cutoff, Programme
from students.core.messages import Message, gettext_noop

CLEAR_GAIN = 0.1  # over the chance on exam scores alone
CERTIFICATE = "certificate"

NO_SCORE = gettext_noop("No score in %(test)s has been entered.")
NO_MARKS = Message(gettext_noop("None of its combinations fits the subjects on your transcript."))
NO_PARTS = Message(gettext_noop("Its formula needs marks or a test score that you do not have."))


def openings(assessment: Assessment, allowed: np.ndarray, count: int) -> dict[str, list[Programme]]:
    """The most sought-after programmes that each method, and CERTIFICATE, brings within reach.

    One to a university. A programme is listed under its best way only. `allowed` holds positions in
    `offers.programmes`.
    """
    offers, chances = assessment.offers, assessment.by_row
    if not offers.rows:
        return {}
    by_exam_alone = np.where(offers.by_exam & ~offers.certified, chances, 0)
    otherwise = offers.spread(offers.highest(by_exam_alone), float)
    merits = assessment.merits(np.arange(len(chances)), chances)
    is_best = merits == offers.spread(offers.highest(merits), float)
    is_allowed = offers.spread(np.isin(np.arange(len(offers.programmes)), allowed), bool)
    rows = np.flatnonzero(
        is_allowed & is_best & (chances >= MATCH) & (chances >= otherwise + CLEAR_GAIN)
    )

    found: dict[str, dict[str, Programme]] = {way: {} for way in (*METHODS, CERTIFICATE)}
    for row in rows[np.argsort(-offers.level[rows], kind="stable")].tolist():
        offer = offers.rows[row]
        picks = found[CERTIFICATE if offer.certified else offer.cutoff.method]
        if len(picks) < count:
            picks.setdefault(offer.programme.university.code, offer.programme)
    return {way: list(picks.values()) for way, picks in found.items() if picks}


def unrated_ways(assessment: Assessment, programme: Programme) -> list[tuple[Cutoff, Message]]:
    """For each other method that gives the student no chance here: its last cut-off, and why."""
    rule = assessment.offers.rule_of(programme.university.code)
    seen = {way.method for way in ways_into(assessment, [programme])[0]}
    unrated = []
    for cutoff in other_cutoffs(programme):
        if cutoff.method not in seen:
            seen.add(cutoff.method)
            unrated.append(
                (cutoff, why_unusable(programme, cutoff, rule) or what_is_missing(cutoff))
            )
    return unrated


def what_is_missing(cutoff: Cutoff) -> Message:
    if cutoff.method in TEST_SCALES:
        return Message(NO_SCORE, {"test": credentials.NAMES[cutoff.method]})
    return NO_MARKS if cutoff.method == "transcript" else NO_PARTS

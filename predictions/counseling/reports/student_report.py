"""One page per student, worded for the student and their family. Private notes never reach it."""

from collections.abc import Callable, Sequence

from django.db.models import prefetch_related_objects
from django.utils import timezone
from django.utils.translation import gettext as _
from reportlab.lib.colors import Color

from predictions.admissions.advice.wishlist import Line, WishStatus
from predictions.admissions.chances.assessment import BAND_NAMES
from predictions.counseling.classification import Classification, classify
from predictions.counseling.overriding import overridden
from predictions.counseling.reports.paper import BOTTOM, INK, LEFT, MUTED, NATURAL, RIGHT, SOCIAL, Paper
from predictions.counseling.rules.leaning import LEANING_NAMES
from predictions.scores.forest.outlook import Estimate, Outlook
from students import curriculum
from students.formats import chance, estimate, label, labels, mark, points
from students.models import School, Student

MARK_EDGES = (LEFT + 150, LEFT + 186, LEFT + 222)
SCORE_EDGE, BAR_START, BAR_WIDTH = LEFT + 446, LEFT + 244, 152
WISH_HEIGHT = 13.5


def student_reports(
    school: School, students: Sequence[Student], report: Callable[[int], None] = lambda done: None
) -> bytes:
    paper = Paper(_("Forecast and advice"))
    prefetch_related_objects(list(students), "advice")
    for done, found in enumerate(classify(students), 1):
        _draw(paper, school, found)
        report(done)
    return paper.finished()


def footer(school: School, text: str) -> str:
    demo = _("Demo: this school, its students and their marks are invented.") if school.is_demo else ""
    return f"{demo} {text} Sĩ Tử · {timezone.localdate():%d/%m/%Y}"


def _draw(paper: Paper, school: School, found: Classification) -> None:
    paper.letterhead(school.name, _("Forecast and advice"), found.student.full_name, _particulars(found.student))
    paper.tiles(_headlines(found))
    _subjects(paper, found)
    _overrides(paper, found)
    if found.computed_outlook:
        _combinations(paper, found.computed_outlook)
    _advice(paper, found)
    if found.wishes and found.wishes.wishes:
        _wishes(paper, found.wishes)
    paper.end_page(footer(school, _caveat(found.computed_outlook)))


def _particulars(student: Student) -> str:
    parts = [
        student.class_name and _("Class") + f" {student.class_name}",
        _("Exam of %(year)s") % {"year": student.exam_year},
        student.birth_date and _("Date of birth") + f" {student.birth_date:%d/%m/%Y}",
        student.code,
    ]
    return " · ".join(part for part in parts if part)


def _headlines(found: Classification) -> list[tuple[str, str, str]]:
    tiles = [(_("Academic level"), found.level or "–", found.levels[-1].period.label if found.levels else "")]
    if found.leaning:
        tiles.append((_("Block leaning"), _(LEANING_NAMES[found.leaning]), _("Compared with the whole country")))
    if passing := found.graduation:
        total = Estimate(passing.score, passing.low, passing.high, 0, real=passing.real)
        tiles.append((_("Graduation score"), _points(total), _span(total)))
    return tiles


def _subjects(paper: Paper, found: Classification) -> None:
    outlook, year = found.computed_outlook, found.student.exam_year
    forecasts = outlook.papers if outlook else {}
    marked = {subject for scores in found.transcript.scores.values() for subject in scores}
    shown = list(forecasts) or [subject for subject in curriculum.transcript_subjects(year) if subject in marked]
    if not shown:
        paper.y += 16
        paper.paragraph(_("No marks yet."))
        return
    chosen = set(outlook.sitting) if outlook and outlook.electives_known else set()
    paper.heading(_("Marks and exam scores"), _("Bold: the papers chosen for the exam") if chosen else "")
    grades = [_("Grade %(grade)s") % {"grade": grade} for grade in curriculum.GRADES]
    edges = (*MARK_EDGES, SCORE_EDGE, RIGHT)
    exam = ("", "") if not outlook else (_("Exam score"), "") if outlook.has_sat else (_("Forecast"), _("Range (80%)"))
    paper.row(edges, [_("Subject"), *grades, *exam], head=True)
    if outlook:
        for tick in (0, 5, 10):
            paper.text(BAR_START + BAR_WIDTH * tick / 10 - 2.5, str(tick), 7.5, colour=MUTED)
    by_grade = [found.transcript.latest(grade) for grade in curriculum.GRADES]
    for subject in shown:
        marks = [mark(latest.get(curriculum.subject_of(subject))) for latest in by_grade]
        paper.row(MARK_EDGES, ["", *marks])
        paper.text(LEFT, label(subject), bold=subject in chosen)
        if subject in forecasts:
            _forecast(paper, forecasts[subject], _colour(subject, year))
    paper.y += 6


def _overrides(paper: Paper, found: Classification) -> None:
    computed = _("computed: %(computed)s")
    values = overridden(found, for_student=True)
    if both := [f"{v.name}: {v.judged} ({computed % {'computed': v.computed}})" for v in values]:
        paper.paragraph(_("Adjusted by a counselor") + ". " + "; ".join(both), 8, colour=MUTED)


def _combinations(paper: Paper, outlook: Outlook) -> None:
    best: dict[frozenset[str], tuple[str, str, str]] = {}
    for option in outlook.combinations():
        combination, total = option.combination, option.estimate
        tile = labels(combination.subjects), f"{combination.code} · {_points(total)}", _span(total)
        best.setdefault(frozenset(combination.papers), tile)  # some codes share their papers
        if len(best) == 3:
            break
    if best:
        paper.heading(_("Strongest combinations"))
        paper.tiles(list(best.values()))


def _forecast(paper: Paper, forecast: Estimate, colour: Color) -> None:
    paper.range_bar(BAR_START, BAR_WIDTH, forecast.low, forecast.score, forecast.high, colour)
    paper.text(SCORE_EDGE, _points(forecast), 10, bold=True, colour=colour, right=True)
    span = _("real result") if forecast.real else f"{estimate(forecast.low)} – {estimate(forecast.high)}"
    paper.text(RIGHT, span, colour=MUTED, right=True)


def _advice(paper: Paper, found: Classification) -> None:
    advice = next(iter(found.student.advice.all()), None)
    targets = "; ".join(f"{label(subject)} {mark(score)}" for subject, score in found.targets.items())
    if advice or found.revise or targets:
        paper.heading(_("Advice from the school"))
        paper.y += 2
    if advice:
        paper.paragraph(advice.text, lines=7)
    if found.revise:
        paper.paragraph(_("Revise first") + f": {labels(found.revise)}.", lines=1)
    if targets:
        paper.paragraph(_("Targets") + f": {targets}.", lines=2)


def _wishes(paper: Paper, status: WishStatus) -> None:
    risk = _("Chance of missing them all: %(chance)s") % {"chance": chance(status.miss_all)}
    paper.heading(_("Wish list"), "" if status.miss_all is None else risk)
    paper.y += 2
    room = int((BOTTOM - paper.y) / WISH_HEIGHT)
    shown = status.wishes if len(status.wishes) <= room else status.wishes[: max(room - 1, 0)]
    for line in shown:
        _wish(paper, line)
    if rest := len(status.wishes) - len(shown):
        paper.y += WISH_HEIGHT
        paper.text(LEFT, _("More wishes on the student's page: %(count)s") % {"count": rest}, 8, colour=MUTED)


def _wish(paper: Paper, line: Line) -> None:
    paper.y += WISH_HEIGHT
    paper.text(LEFT + 11, str(line.rank), 8.5, bold=True, right=True)
    paper.text(LEFT + 18, line.programme.name, 8.5, width=195)
    paper.text(LEFT + 220, line.programme.university.name, 8, colour=MUTED, width=190)
    verdict = f"{_(BAND_NAMES[line.band])} · {chance(line.chance)}" if line.band else "–"
    paper.text(RIGHT, verdict if line.counts and line.fits else _("Needs a check"), 8.5, right=True)
    paper.rule(4)


def _caveat(outlook: Outlook | None) -> str:
    if not outlook or outlook.has_sat:
        return _("Only the school's records and the exam council's results are official.")
    source = _("It rests on national figures alone, as the school has no past results yet.") if outlook.day_one else ""
    caveat = _("A forecast is an estimate, not a verdict: about one score in five falls outside its range.")
    return " ".join([caveat, source, _("A grade that is not over shows its latest term.")])


def _colour(subject: str, year: int) -> Color:
    natural, social = curriculum.blocks(year).values()
    return NATURAL if subject in natural else SOCIAL if subject in social else INK


def _points(value: Estimate) -> str:
    return points(value.score, value.real)


def _span(value: Estimate) -> str:
    return _("real result") if value.real else _("Range (80%)") + f": {estimate(value.low)} – {estimate(value.high)}"

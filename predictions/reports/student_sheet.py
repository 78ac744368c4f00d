"""What a family is told about one student, on paper or in a picture.

Private notes, the reasons for an adjustment and the staff's own risk flag never reach it.
"""

from collections.abc import Iterator, Sequence

from django.db.models import Prefetch, prefetch_related_objects
from django.utils import timezone
from django.utils.timezone import localdate
from django.utils.translation import gettext as _

from predictions.admissions.adviser import Adviser, school_defaults
from predictions.admissions.july.calendar import Calendar, calendar_of
from predictions.counseling.classification import Classification, classify
from predictions.counseling.models import Advice
from predictions.counseling.overrides import overridden
from predictions.reports.document import (
    Block,
    Cell,
    Column,
    Document,
    Either,
    Heading,
    Lead,
    Paragraph,
    RangeBar,
    Signatures,
    Strong,
    Table,
    Tile,
    Tiles,
    Tone,
)
from predictions.reports.next_steps import majors, priorities
from predictions.scores.forest.estimates import Estimate
from predictions.scores.forest.outlook import BASIS_NAMES, Paper
from predictions.situation.graduation_risk import Prospects
from predictions.situation.situations import IN_MEMORY, Situation
from students import curriculum
from students.core.formats import estimate, label, labels, mark
from students.core.language import say
from students.core.queries import batches
from students.models import School, Student

HIGH_RISK = 0.5
MOST_MOCKS, MOST_COMBINATIONS = 3, 3
TILES_ON_A_PHONE = 2  # one row


def student_sheets(school: School, students: Sequence[Student]) -> Iterator[Document]:
    defaults = school_defaults(school.pk)
    years = {student.exam_year for student in students}
    calendars = {year: calendar_of(school.pk, year, timezone.localdate()) for year in years}
    for batch in batches(students, IN_MEMORY):
        prefetch_related_objects(batch, "ticks")
        prefetch_related_objects(batch, Prefetch("advice", Advice.objects.select_related("author")))
        for found in classify(batch):
            adviser = Adviser(found.applicant, defaults)
            yield _sheet(school, found, adviser, calendars[found.student.exam_year])


def _sheet(school: School, found: Classification, adviser: Adviser, calendar: Calendar) -> Document:
    blocks = [
        _standing(found.situation),
        *_papers(found),
        *_totals(found.situation),
        *priorities(found, adviser, calendar),
        *_advice(found.student),
        *majors(adviser, calendar),
        Either([Signatures([_("Parent or guardian"), _("Homeroom teacher")])]),
    ]
    title, subtitle = found.student.full_name, _particulars(found.student)
    return Document(school, _("Forecast and advice"), title, subtitle, blocks, _caveat(found))


def _particulars(student: Student) -> str:
    parts = [
        student.class_name and _("Class") + f" {student.class_name}",
        _("Exam of %(year)s") % {"year": student.exam_year},
        student.birth_date and _("Date of birth") + f" {student.birth_date:%d/%m/%Y}",
        student.code,
    ]
    return " · ".join(part for part in parts if part)


def _standing(situation: Situation) -> Lead:
    graduation, rules = situation.graduation, situation.rules
    facts = {"name": situation.student.full_name, "pass": mark(rules.pass_score)}
    if situation.failure:
        text = _("On these results, %(name)s does not graduate this year.")
        return Lead(f"{text % facts} {say(situation.failure)}", "bad")
    if not graduation:
        if situation.student.opted_out:
            return Lead(_("Forecasts are switched off for %(name)s, as was asked.") % facts)
        text = _("There are not enough marks yet to say whether %(name)s will graduate.")
        return Lead(text % facts)
    facts |= {"score": mark(graduation.score), "limit": mark(rules.failing_paper)}
    if graduation.real:
        text = _(
            "By our calculation %(name)s has passed, with a graduation score of %(score)s "
            "where %(pass)s is needed."
        )
        return Lead(text % facts, "good")
    if graduation.at_risk:
        tone: Tone = "bad" if graduation.fail_chance >= HIGH_RISK else "warn"
        return Lead(_risk(graduation, facts), tone)
    if situation.at_risk:  # in a counselor's judgement, so the family is promised nothing
        text = _("%(name)s has a forecast graduation score of %(score)s, and %(pass)s is needed.")
        return Lead(text % facts)
    text = _(
        "%(name)s is on course to graduate: the forecast graduation score is %(score)s, "
        "and %(pass)s is needed."
    )
    return Lead(text % facts, "good")


def _risk(graduation: Prospects, facts: dict[str, str]) -> str:
    if graduation.papers_in_danger:
        text = _(
            "%(name)s is at risk of not graduating: a score of %(limit)s or below in %(papers)s "
            "would fail the whole exam."
        )
    elif graduation.fail_chance >= HIGH_RISK:
        text = _(
            "%(name)s is at high risk of not graduating: the forecast graduation score is "
            "%(score)s, and %(pass)s is needed."
        )
    else:
        text = _(
            "%(name)s is not yet sure to graduate: the forecast graduation score is %(score)s, "
            "too close to the %(pass)s that is needed."
        )
    return text % (facts | {"papers": labels(graduation.papers_in_danger)})


def _papers(found: Classification) -> Iterator[Block]:
    situation, outlook = found.situation, found.outlook
    papers = [p for p in situation.papers() if not p.estimate or p.code in outlook.sitting]
    subjects = [paper.code for paper in papers] or _marked_subjects(situation)
    if not subjects:
        yield Paragraph(_("No marks yet."))
        return
    columns: list[tuple[Column, Sequence[Cell]]] = [
        (Column(_("Subject"), 2.25), [label(subject) for subject in subjects]),
        *(_exam_scores(situation, papers) if papers else []),
        *_marks(situation, subjects),
    ]
    yield Heading(_("The exam papers") if papers else _("Marks"))
    headers, cells = zip(*columns, strict=True)
    yield Table(headers, list(zip(*cells, strict=True)))
    notes = list(_notes_on_papers(found))
    on_paper = [*notes, _("A grade that is not over shows its latest term.")]
    shows_grades_on_phone = not situation.has_scores
    yield Either(_small(on_paper), _small(on_paper if shows_grades_on_phone else notes))


def _small(sentences: list[str]) -> list[Block]:
    return [Paragraph(" ".join(sentences), is_note=True)] if sentences else []


def _marked_subjects(situation: Situation) -> list[str]:
    marked = set().union(*situation.transcript.scores.values())
    offered = curriculum.transcript_subjects(situation.student.exam_year)
    return [subject for subject in offered if subject in marked]


def _marks(situation: Situation, subjects: list[str]) -> Iterator[tuple[Column, list[Cell]]]:
    """A column for each grade that has marks, then for the latest mock exams.

    Beside forecasts, a phone has room for the last of these columns only.
    """
    transcript, sources = situation.transcript, []
    for grade in curriculum.GRADES:
        sources.append((_("Grade %(grade)s") % {"grade": grade}, transcript.latest(grade)))
    mocks = [period for period in transcript.periods if period.period == "mock"]
    for period in mocks[-MOST_MOCKS:]:
        name = period.name if period.grade == mocks[-1].grade else period.label
        sources.append((name, transcript.scores[period]))
    sources = [(name, scores) for name, scores in sources if scores]
    on_phone = 1 if situation.has_scores else 4
    for place, (name, scores) in enumerate(sources):
        values = [scores.get(each, scores.get(curriculum.subject_of(each))) for each in subjects]
        column = Column(name, 1.15, on_phone=place >= len(sources) - on_phone)
        yield column, [mark(value) for value in values]


def _exam_scores(situation: Situation, papers: list[Paper]) -> list[tuple[Column, list[Cell]]]:
    scores: list[Cell] = []
    spans: list[Cell] = []
    bars: list[Cell] = []
    for paper in papers:
        if value := paper.estimate:
            scores.append(Strong(_points(value)))
            spans.append(_("real result") if value.real else _span(value.low, value.high))
            bars.append(RangeBar(value.low, value.score, value.high))
        else:
            scores.append("–")
            spans.append(_(BASIS_NAMES[paper.basis]))
            bars.append("")
    is_forecast = bool(situation.to_come)
    columns = [
        (Column(_("Forecast") if is_forecast else _("Exam score"), 1.3), scores),
        (Column(_("Likely range") if is_forecast else "", 1.9), spans),
        (Column("", 1.8, on_phone=False), bars),
    ]
    if needed := _needed(situation):
        cells: list[Cell] = [mark(needed.get(paper.code)) for paper in papers]
        columns.insert(2, (Column(_("Needed to pass"), 1.2), cells))
    return columns


def _needed(situation: Situation) -> dict[str, float]:
    """Only for a student at risk: telling a strong one that 1.25 would do helps nobody."""
    graduation = situation.graduation
    return graduation.needed if graduation and graduation.at_risk and situation.to_prepare else {}


def _notes_on_papers(found: Classification) -> Iterator[str]:
    situation, graduation = found.situation, found.situation.graduation
    if _needed(situation):
        yield _("“Needed to pass” is one set of scores that would just be enough. Aim higher.")
    if situation.risk_is_open:
        limit = mark(situation.rules.failing_paper)
        yield _("Every paper must also be above %(limit)s.") % {"limit": limit}
    if graduation and graduation.assumed:
        text = _("No electives are on record, so the graduation score counts %(papers)s.")
        yield text % {"papers": labels(graduation.electives)}
    if graduation and found.outlook.unforecast:
        text = _(
            "There are no marks in %(papers)s, so the graduation score counts the weakest forecast "
            "in its place."
        )
        yield text % {"papers": labels(found.outlook.unforecast)}
    if graduation and graduation.placeholders:
        yield _(
            "There are marks in too few subjects for the electives, so the graduation score counts "
            "the weakest forecast in their place."
        )
    if graduation and graduation.provisional:
        yield _("Some year marks are not in yet, so the official graduation score may differ.")
    if found.level:
        yield _("Academic level") + f": {found.level}."
    adjusted = []
    for value in overridden(found, for_student=True):
        computed = _("computed: %(computed)s") % {"computed": value.computed}
        adjusted.append(f"{value.name}: {value.judged} ({computed})")
    if adjusted:
        yield "* " + _("Adjusted by a counselor") + ". " + "; ".join(adjusted)


def _totals(situation: Situation) -> Iterator[Block]:
    combinations: dict[frozenset[str], Tile] = {}  # some codes share their papers
    for option in situation.outlook.combinations():
        combination, total = option.combination, option.estimate
        figure = f"{combination.code} · {_points(total)}"
        tile = Tile(labels(combination.subjects), figure, _range_note(total))
        combinations.setdefault(frozenset(combination.papers), tile)
        if len(combinations) == MOST_COMBINATIONS:
            break
    tiles = list(combinations.values())
    if graduation := situation.graduation:
        note = _("by our calculation") if graduation.real else _range_note(graduation)
        tiles.insert(0, Tile(_("Graduation score"), _points(graduation), note))
    if tiles:
        yield Heading(_("Graduation and the strongest combinations"))
        yield Either([Tiles(tiles)], [Tiles(tiles[:TILES_ON_A_PHONE])])


def _advice(student: Student) -> Iterator[Block]:
    """Only what staff wrote, all of it, the newest first."""
    entries = list(student.advice.all())
    if entries:
        yield Heading(_("Advice from the teachers"))
    for advice in entries:
        day = f"{localdate(advice.created_at):%d/%m/%Y}"
        yield Paragraph(advice.text)
        yield Paragraph(f"{advice.author.full_name}, {day}" if advice.author else day, is_note=True)


def _caveat(found: Classification) -> str:
    if not found.situation.to_come:
        return _("Only the school's records and the exam council's results are official.")
    text = _(
        "A forecast is an estimate, not a verdict: about one score in five falls outside its range."
    )
    if found.outlook.day_one:
        source = _("It rests on national figures alone, as the school has no past results yet.")
        return f"{text} {source}"
    return text


def _points(value: Estimate | Prospects) -> str:
    return mark(value.score) + ("*" if value.adjusted else "")


def _span(low: float, high: float) -> str:
    return f"{estimate(low)} – {estimate(high)}"


def _range_note(value: Estimate | Prospects) -> str:
    if value.real:
        return _("real result")
    return _("Likely %(range)s") % {"range": _span(value.low, value.high)}

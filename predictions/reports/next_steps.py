"""The part of a student's sheet that looks ahead: what to do first, and where to apply."""

from collections.abc import Iterable, Iterator, Sequence

from django.utils.translation import gettext as _

from predictions.admissions.advice.suggestions import Suggestion
from predictions.admissions.advice.wishlist import WishLine
from predictions.admissions.adviser import Adviser
from predictions.admissions.chances.chance import BAND_NAMES, Chance
from predictions.admissions.july import checklist
from predictions.admissions.july.calendar import WISHES, Calendar
from predictions.admissions.views.subjects import still_chooses_subjects
from predictions.catalogue.methods import METHOD_NAMES
from predictions.catalogue.templatetags.catalogue import fee_on_a_card, term
from predictions.catalogue.types import Fee, Programme, University
from predictions.counseling.classification import Classification
from predictions.counseling.next_step import NextStep, next_step
from predictions.reports.document import Block, Choice, Either, Heading, Paragraph, Tone
from predictions.situation.season import Season
from students.core.formats import chance, label, labels, mark
from students.core.language import say
from students.periods import coming_exam_year

MOST_TO_REVISE = 2
SUGGESTIONS, SAFE_ADDITIONS, COLLEGES, WISHES_ON_A_PHONE = 3, 2, 2, 3
TONES: dict[str, Tone] = {"safe": "good", "match": "plain", "reach": "warn", "far": "bad"}


def priorities(found: Classification, adviser: Adviser, calendar: Calendar) -> Iterator[Block]:
    """Under a heading that names the program, so that no family takes them for the teacher's."""
    situation = found.situation
    step = next_step(found, adviser, calendar, still_chooses_subjects(found.student))
    steps = (
        list(_steps(found, step, calendar)) if situation.gets_advice or situation.failure else []
    )
    if steps:
        yield Heading(_("What to do first, as Sĩ Tử suggests"))
    for number, text in enumerate(steps, 1):
        yield Paragraph(f"{number}. {text}" if len(steps) > 1 else text)
    if found.targets and not situation.outlook.has_sat:
        targets = [f"{label(paper)} {mark(score)}" for paper, score in found.targets.items()]
        text = _("Targets set with the school: %(targets)s.")
        yield Paragraph(text % {"targets": "; ".join(targets)}, is_note=True)
    is_applying = step and not (situation.failure or adviser.wants_no_degree)
    if is_applying and (situation.outlook.has_begun or calendar.season >= Season.WISHES):
        yield from _deadlines(found, calendar)


def _deadlines(found: Classification, calendar: Calendar) -> Iterator[Block]:
    """In July this sheet may be all that a family sees, and missing one step loses the place."""
    done = {tick.step for tick in found.student.ticks.all()}
    lines = []
    for step, key in checklist.EVENTS.items():
        if step not in done and calendar.is_open(key):
            event = calendar.events[key]
            lines.append(f"{event.title}: {event.deadline}")
    if lines:
        yield Heading(_("Deadlines on the ministry's portal"))
        yield from map(Paragraph, lines)


def _steps(found: Classification, step: NextStep | None, calendar: Calendar) -> Iterator[str]:
    """The next step of the student's own page, then what to revise unless that step was it."""
    situation = found.situation
    if step and step.page != "situation:target":  # which only asks them to use that page
        due = calendar.due(step.due)
        title = f"{step.title}, {due.deadline}" if due else step.title
        yield f"{title}. {step.reason}"
    if step and step.anchor == "graduation":
        return
    forecasts = situation.to_prepare
    if found.revise:
        yield _("Revise first") + f": {labels(found.revise[:MOST_TO_REVISE])}."
    elif forecasts and found.outlook.electives_known:
        weakest = min(forecasts, key=lambda paper: forecasts[paper].percentile)
        text = _("Keep up the pace. Against the country, %(paper)s has the most room to rise.")
        yield text % {"paper": label(weakest)}


def majors(adviser: Adviser, calendar: Calendar) -> Iterator[Block]:
    """The student's own wishes, or else suggestions; and colleges where they are the surer way."""
    applicant = adviser.applicant
    if not applicant.situation.gets_advice:
        return
    if applicant.wishes:
        may_add = calendar.is_open(WISHES) and not adviser.wants_no_degree
        yield from _wishes(adviser, adviser.safe_additions(SAFE_ADDITIONS) if may_add else [])
    if applicant.student.exam_year < coming_exam_year():  # that year's admissions are over
        return
    if adviser.needs_other_paths and not applicant.situation.failure:
        yield from _colleges(adviser)
    if not applicant.wishes and not adviser.wants_no_degree:
        yield from _suggestions(adviser)


def _wishes(adviser: Adviser, additions: Sequence[Suggestion]) -> Iterator[Block]:
    """A family that is told to add a safe wish may have no login with which to find one."""
    status = adviser.applicant.status
    yield Heading(_("Wish list"))
    choices = [_wish(line) for line in status.wishes]
    yield from choices[:WISHES_ON_A_PHONE]
    if rest := choices[WISHES_ON_A_PHONE:]:
        more = _("More wishes are in the PDF: %(count)s.") % {"count": len(rest)}
        yield Either(rest, [Paragraph(more, is_note=True)])
    notes = []
    if status.miss_all is not None:
        text = _("Chance of a place on this list: %(chance)s.")
        notes.append(text % {"chance": chance(1 - status.miss_all)})
    if status.no_safe_choice and adviser.applicant.profile.wants_wishes:
        notes.append(_("The list has no safe choice yet."))
    if status.assumed_electives:
        text = _("Worked out as if the electives are %(papers)s.")
        notes.append(text % {"papers": labels(status.assumed_electives)})
    if additions:
        yield Paragraph(" ".join(notes), is_note=True)
        yield Heading(_("A safe wish to add, as Sĩ Tử suggests"), minor=True)
        yield from map(_suggested, additions)
        notes = []
    added = [each.chance for each in additions]

    def closing(shown: Sequence[WishLine]) -> list[Block]:
        small_print = _small_print([line.detail for line in shown] + added)
        return [Paragraph(" ".join([*notes, small_print]), is_note=True)]

    yield Either(closing(status.wishes), closing(status.wishes[:WISHES_ON_A_PHONE]))


def _wish(line: WishLine) -> Choice:
    choice = _choice(line.programme, line.detail)
    choice.title = f"{line.rank}. {choice.title}"
    if not (line.counts and line.fits):
        choice.verdict, choice.tone = _("Needs a check"), "warn"
    return choice


def _suggestions(adviser: Adviser) -> Iterator[Block]:
    if suggestions := adviser.few_suggestions(SUGGESTIONS):
        yield Heading(_("Majors to look into, as Sĩ Tử suggests"))
        for wanted in adviser.out_of_reach:
            yield Paragraph(_("%(name)s: not within reach yet") % {"name": wanted.name} + ".")
        yield from map(_suggested, suggestions)
        yield Paragraph(_small_print(each.chance for each in suggestions), is_note=True)


def _suggested(suggestion: Suggestion) -> Choice:
    cautions = [say(caution) for caution in suggestion.cautions]
    return _choice(suggestion.programme, suggestion.chance, cautions)


def _colleges(adviser: Adviser) -> Iterator[Block]:
    yield Heading(_("Colleges and trades"))
    if bar := adviser.applicant.bar:
        yield Paragraph(say(bar.reason))
    yield Paragraph(
        _("A college or a trade school is also a good way on, and most admit by transcript.")
    )
    for college in adviser.colleges(COLLEGES):
        university = college.university
        yield Choice(university.name, [*_place(university), _price(university, university.fee)])


def _choice(programme: Programme, odds: Chance | None, cautions: Sequence[str] = ()) -> Choice:
    university = programme.university
    where = ", ".join([university.name, *_place(university)])
    details = [where, _price(university, programme.fee), *cautions]
    title = programme.name
    if codes := [code for code in (university.shown_code, programme.code) if code]:
        title += f" ({' · '.join(codes)})"
    if not odds:
        return Choice(title, details)
    if odds.method != "exam" or odds.certificate:  # the papers above would not explain it
        details.append(_("By: %(way)s") % {"way": say(odds.way)})
    verdict = f"{_(BAND_NAMES[odds.band])} · {chance(odds.probability)}"
    return Choice(title, details, verdict, TONES[odds.band])


def _place(university: University) -> list[str]:
    """Unless the name already says it."""
    town = university.city or university.province
    name = university.name.replace("TP.HCM", "TP. Hồ Chí Minh")
    return [university.place] if town not in name else []


def _price(university: University, fee: Fee | None) -> str:
    """With the ownership, which says the most about a fee that is not known."""
    parts = [term(university.ownership)] if university.ownership else []
    return " · ".join([*parts, fee_on_a_card(fee)])


def _small_print(chances: Iterable[Chance | None]) -> str:
    """With what is not known about any of these ways in, each said once."""
    sentences = [
        _("A percentage is the estimated chance of admission. Check fees with each school.")
    ]
    for odds in chances:
        if odds and odds.caveat:
            sentences.append(f"{_(METHOD_NAMES[odds.method])}: {say(odds.caveat)}")
    return " ".join(dict.fromkeys(sentences))

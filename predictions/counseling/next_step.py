"""The one thing that a student's page asks them to do: the first rule below that applies."""

from typing import NamedTuple

from django.urls import reverse
from django.utils.translation import gettext as _

from predictions.admissions.adviser import Adviser
from predictions.admissions.july import calendar, checklist
from predictions.admissions.models import Outcome, Profile, Tick
from predictions.counseling.classification import Classification
from predictions.situation.season import Season
from students.core.formats import label, labels
from students.core.language import say

ABOUT_WISHES = ("admissions:wishes", "admissions:suggestions")


class NextStep(NamedTuple):
    title: str
    reason: str
    page: str = ""  # the name of a URL that takes the student's id
    anchor: str = ""  # or else a part of the student's own page
    due: str = ""  # the event of the calendar by which it must be done

    def url(self, student_id: int, query: str = "") -> str:
        return reverse(self.page, args=[student_id]) + query if self.page else f"#{self.anchor}"


def next_step(
    found: Classification, adviser: Adviser, dates: calendar.Calendar, in_grade_10: bool = False
) -> NextStep | None:
    """None once the school knows where the student went."""
    situation, season = found.situation, dates.season
    if situation.outlook.has_begun:
        season = max(season, Season.WISHES)

    if season >= Season.WISHES:
        outcome = Outcome.objects.filter(student=found.student).first()
        if outcome and outcome.status != Outcome.Status.UNDECIDED:
            return None
        done = {tick.step for tick in found.student.ticks.all()}
        if Tick.Step.CONFIRMED in done:
            return tell_destination(has_place=True)
        if outcome and outcome.admitted:
            return confirm_place()
        if not situation.failure and (step := on_the_portal(found, done, dates)):
            return step
    if situation.failure:
        return talk_to_teacher()
    if season == Season.OVER:
        return tell_destination()
    if not situation.gets_advice:
        return explore_subjects() if in_grade_10 else without_forecast(found)
    if season <= Season.REVISION and (step := before_the_exam(found, adviser, season)):
        return step
    if in_grade_10:
        return explore_subjects()
    step = after_school(found, adviser, season) or keep_going(found, season)
    if season == Season.WISHES and step.page in ABOUT_WISHES:
        return step._replace(due=calendar.WISHES)
    return step


def on_the_portal(
    found: Classification, done: set[str], dates: calendar.Calendar
) -> NextStep | None:
    """While wishes can be entered, advice on the list comes first for those who get any."""
    if not done and not found.applicant.profile.wants_wishes:
        return None
    wishes_may_have_closed = dates.events[calendar.WISHES].has_passed(dates.today)
    match checklist.next_to_do(done, dates):
        case Tick.Step.REGISTERED if wishes_may_have_closed:
            return enter_and_pay()
        case Tick.Step.REGISTERED if not found.situation.gets_advice:
            return enter_wishes()
        case Tick.Step.PAID:
            reason = _("Wishes that are not paid for do not count. Pay on the ministry's portal.")
            return NextStep(
                _("Pay for your wishes"), reason, "admissions:deadlines", due=calendar.FEE
            )
        case Tick.Step.CONFIRMED:
            return confirm_place()._replace(title=_("If you get an offer, confirm it"))
    return None


def before_the_exam(found: Classification, adviser: Adviser, season: Season) -> NextStep | None:
    situation = found.situation
    # This comes before revision because it has a deadline, and it never adds to the risk.
    may_change = season <= Season.ELECTIVES and not adviser.wants_no_degree
    if may_change and (change := adviser.best_elective_change):
        title = _("Consider sitting %(paper)s") % {"paper": label(change.take)}
        return NextStep(
            title, say(change.message), "admissions:electives", due=calendar.REGISTRATION
        )
    if situation.at_risk and found.revise:
        return revise_to_pass(found)
    if situation.lacks_marks:
        reason = _("Some exam subjects have no marks here. Tell your teacher what is missing.")
        return NextStep(_("Check your marks"), reason, "students:marks")
    if situation.electives_are_open and season == Season.ELECTIVES:
        reason = _("They decide which combinations and majors are open to you.")
        title = _("Choose your two electives")
        return NextStep(title, reason, "admissions:electives", due=calendar.REGISTRATION)
    if situation.electives_are_open and season == Season.REVISION:
        reason = _("Until then, your chances rest on a guess about which papers you will sit.")
        return NextStep(_("Record the electives you registered"), reason, "admissions:electives")
    return None


def after_school(found: Classification, adviser: Adviser, season: Season) -> NextStep | None:
    applicant = found.applicant
    if applicant.profile.intention == Profile.Intention.WORK:
        reason = _("Ask your teacher about jobs and short courses. A college stays open for later.")
        return NextStep(_("Plan your first job"), reason, "admissions:colleges")
    if adviser.wants_no_degree:
        reason = _("Most admit by transcript. Ask each about its trades, fees and dates.")
        return NextStep(_("Find a college or trade school"), reason, "admissions:colleges")

    wishes = found.wishes
    has_safe_wish = wishes is not None and not wishes.no_safe_choice
    if applicant.bar or (adviser.needs_other_paths and not has_safe_wish):
        reason = _("Keep one in reserve, in case university is out of reach. Most use transcripts.")
        if applicant.bar:
            reason = say(applicant.bar.reason)
        return NextStep(_("Look at colleges and trade schools"), reason, "admissions:colleges")
    if not wishes and season == Season.EARLY:
        reason = _("Knowing what you want tells you which subjects to work on.")
        return NextStep(_("Find majors that suit you"), reason, "admissions:suggestions")
    if not wishes:
        reason = _("Pick a few majors that you like, and see your chance at each.")
        return NextStep(_("Start your wish list"), reason, "admissions:suggestions")
    for line in wishes.wishes:
        if line.uncounted or not line.fits:
            title = _("Look again at wish %(rank)s") % {"rank": line.rank}
            return NextStep(title, say(line.problems[0]), "admissions:wishes")
    if wishes.no_safe_choice and not adviser.pass_in_doubt:
        reason = _("None of your wishes is safe yet. One at the end costs the others nothing.")
        return NextStep(_("Add a safe wish"), reason, "admissions:wishes")
    return None


def keep_going(found: Classification, season: Season) -> NextStep:
    if season == Season.WISHES:
        return enter_wishes()
    title = _("Work toward your targets") if found.targets else _("Set yourself a target")
    if found.revise:
        title = _("Revise %(papers)s first") % {"papers": label(found.revise[0])}
    if found.targets:
        return NextStep(title, _("See how near you are to what you agreed."), "counseling:notes")
    return NextStep(
        title, _("Pick a score to aim for, and see how near it is."), "situation:target"
    )


def revise_to_pass(found: Classification) -> NextStep:
    graduation = found.situation.graduation
    in_danger = graduation.papers_in_danger if graduation else []
    papers = [paper for paper in in_danger if paper in found.situation.to_prepare]
    title = _("Revise %(papers)s first") % {"papers": labels(papers or found.revise[:1])}
    reason = _("Practice can change this forecast. Ask your teacher to make a plan with you.")
    return NextStep(title, reason, anchor="graduation")


def without_forecast(found: Classification) -> NextStep:
    """The same for a student who is held back as for one whose class is not released yet."""
    if found.transcript.periods and not found.student.opted_out:
        reason = _("Your forecast rests on them. Tell your teacher if one is wrong.")
        return NextStep(_("Check your marks"), reason, "students:marks")
    reason = _("You can read about majors, fees and cut-offs without a forecast.")
    return NextStep(_("Find majors that suit you"), reason, "admissions:search")


def explore_subjects() -> NextStep:
    reason = _("What you study now decides which papers you can sit in grade 12.")
    return NextStep(_("See which majors your subjects open"), reason, "admissions:student_subjects")


def talk_to_teacher() -> NextStep:
    reason = _("There are still ways forward, and some have a deadline.")
    return NextStep(_("Talk to your homeroom teacher now"), reason, anchor="failure")


def enter_wishes() -> NextStep:
    reason = _("The list here is a draft. Only what you enter there, in July, counts.")
    title = _("Enter your wishes on the ministry's portal")
    return NextStep(title, reason, "admissions:wishes", due=calendar.WISHES)


def enter_and_pay() -> NextStep:
    """For when last year's dates have the portal closed, and this year's are not confirmed."""
    reason = _("Check the ministry's dates today. Wishes that are not paid for do not count.")
    title = _("Enter your wishes if you have not, and pay the fee")
    return NextStep(title, reason, "admissions:deadlines", due=calendar.FEE)


def confirm_place() -> NextStep:
    reason = _("An offer lapses unless you confirm it on the ministry's portal in time.")
    return NextStep(
        _("Confirm your place"), reason, "admissions:deadlines", due=calendar.CONFIRMATION
    )


def tell_destination(has_place: bool = False) -> NextStep:
    reason = _("If you have no place yet, ask about further rounds and colleges.")
    if has_place:
        reason = _("Congratulations! Follow the university's own notice on how to enrol.")
    return NextStep(_("Tell your teacher where you are going"), reason, "admissions:wishes")

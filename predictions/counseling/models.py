from typing import Any

from django.db import models
from django.utils.translation import gettext_lazy as _

from predictions.situation.rules import AT_RISK
from students.core.formats import label
from students.models import School, Student, User

MAX_TEXT = 2000
COUNTED = (
    *("level", "leaning", "at_risk", "sharp_drop", "paper_without_marks"),
    *("electives_misfit", "no_safe_wish", "level_differs"),
)
STILL_TO_DO = ("no_wishes", "not_registered", "not_paid", "not_confirmed")


class OfClass(models.Model):
    """Something that the job worked out, filed under the class as it was then."""

    school = models.ForeignKey(School, models.CASCADE, related_name="+", db_index=False)
    exam_year = models.PositiveSmallIntegerField()
    class_name = models.CharField(max_length=40)

    class Meta:
        abstract = True


def place_of(student: Student) -> dict[str, Any]:
    return {
        "school_id": student.school_id,
        "exam_year": student.exam_year,
        "class_name": student.class_name,
    }


class Summary(OfClass):
    """A student's classification with overrides applied, for lists to filter, sort and count by."""

    student = models.OneToOneField(
        Student, models.CASCADE, primary_key=True, related_name="summary"
    )
    # From the marks.
    level = models.CharField(max_length=12, blank=True)
    level_differs = models.BooleanField(default=False)
    sharp_drop = models.BooleanField(default=False)
    # From the forecast, or from the results once they are in.
    has_sat = models.BooleanField(default=False)
    leaning = models.CharField(max_length=8, blank=True)
    graduation_score = models.FloatField(null=True)
    fail_chance = models.FloatField(null=True)
    fail_chance_hard_year = models.FloatField(null=True)  # see `graduation_rate`
    fail_chance_easy_year = models.FloatField(null=True)
    at_risk = models.BooleanField(default=False)
    best_combination = models.CharField(max_length=8, blank=True)
    best_total = models.FloatField(null=True)
    paper_without_marks = models.BooleanField(default=False)
    electives_misfit = models.BooleanField(default=False)
    no_safe_wish = models.BooleanField(default=False)
    # From the wish list and the checklist.
    no_wishes = models.BooleanField(default=False)
    not_registered = models.BooleanField(default=False)
    not_paid = models.BooleanField(default=False)
    not_confirmed = models.BooleanField(default=False)
    # Paper -> its place in the order; SQLite can search keys, but not a list.
    revise = models.JSONField(default=dict)
    overridden = models.BooleanField(default=False)
    urgency = models.FloatField(default=0)  # above 0 for a student worth seeing soon
    scores = models.JSONField(default=dict)  # paper or block -> score

    class Meta:
        # With these a cohort is counted from an index alone, and comes sorted by urgency.
        indexes = [
            models.Index(fields=["school", "exam_year", *COUNTED, "class_name"]),
            models.Index(fields=["school", "exam_year", *STILL_TO_DO, "class_name"]),
            models.Index(fields=["school", "exam_year", "urgency"]),
        ]

    @property
    def figures_show_risk(self) -> bool:
        """False for a student who is at risk only by a counselor's judgement."""
        return (self.fail_chance or 0) >= AT_RISK


class Tally(OfClass):
    """One class's sums in one paper or block.

    Sums, so that any set of classes adds up without its students.
    """

    code = models.CharField(max_length=30)
    count = models.PositiveIntegerField(default=0)
    results = models.PositiveIntegerField(default=0)  # how many of `count` are real scores
    to_revise = models.PositiveIntegerField(default=0)
    score_sum = models.FloatField(default=0)
    # The country's mean in the same papers, once for each student.
    national_sum = models.FloatField(default=0)
    # Of the real scores that had a forecast.
    compared = models.PositiveIntegerField(default=0)
    within_range = models.PositiveIntegerField(default=0)
    forecast_sum = models.FloatField(default=0)
    result_sum = models.FloatField(default=0)
    error_sum = models.FloatField(default=0)
    # How many students to expect in each whole point of the scale.
    bands = models.JSONField(default=list)
    # The same for as many of the country's candidates.
    national_bands = models.JSONField(default=list)
    # The count and the sum of the marks in each of the six terms.
    terms = models.JSONField(default=list)

    class Meta:
        indexes = [models.Index(fields=["school", "exam_year", "code"])]


class MockTally(OfClass):
    """One class's sums in one paper of a mock exam.

    A class has a row for each `previous`, since some of its students may have missed a sitting.
    """

    sitting = models.CharField(max_length=5)  # "12-2" is grade 12's second mock exam
    previous = models.CharField(max_length=5, blank=True)  # these students' sitting before it
    paper = models.CharField(max_length=30)
    count = models.PositiveIntegerField(default=0)
    passed = models.PositiveIntegerField(default=0)
    score_sum = models.FloatField(default=0)
    bands = models.JSONField(default=list)  # how many scored 0 to under 1, 1 to under 2...
    # Of those who have a forecast: the score less the forecast.
    with_forecast = models.PositiveIntegerField(default=0)
    gap_sum = models.FloatField(default=0)
    # Of those who sat the paper both times.
    paired = models.PositiveIntegerField(default=0)
    before_sum = models.FloatField(default=0)
    after_sum = models.FloatField(default=0)
    before_squares = models.FloatField(default=0)
    after_squares = models.FloatField(default=0)
    products = models.FloatField(default=0)

    class Meta:
        indexes = [models.Index(fields=["school", "exam_year", "sitting", "paper", "class_name"])]


class MockResult(OfClass):
    """What one mock exam implies for one student. A student who opted out has none."""

    student = models.ForeignKey(Student, models.CASCADE, related_name="+")
    sitting = models.CharField(max_length=5)
    gaps = models.JSONField(default=dict)  # paper -> the score less the forecast
    # Had these been the real scores. None without a transcript or enough papers.
    graduation_score = models.FloatField(null=True)
    fails = models.BooleanField(default=False)
    failing_papers = models.JSONField(default=list)  # those that alone fail the exam
    stand_ins = models.JSONField(default=list)  # papers not sat, for which the forecast counted
    scores = models.JSONField(default=dict)

    class Meta:
        indexes = [
            models.Index(
                fields=["school", "exam_year", "sitting", "fails", "graduation_score", "class_name"]
            )
        ]


class RevisionPlan(models.Model):
    """A cohort's revision classes in one paper."""

    school = models.ForeignKey(School, models.CASCADE, related_name="+", db_index=False)
    exam_year = models.PositiveSmallIntegerField()
    paper = models.CharField(max_length=30)
    threshold = models.FloatField(null=True)  # for forecasts below this; None takes everyone
    class_size = models.PositiveSmallIntegerField()
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["school", "exam_year", "paper"], name="one_revision_plan_per_paper"
            )
        ]

    def class_name(self, number: int) -> str:
        return f"{label(self.paper)} {number}"


class RevisionClass(models.Model):
    plan = models.ForeignKey(RevisionPlan, models.CASCADE, related_name="classes")
    number = models.PositiveSmallIntegerField()  # from 1, which has the lowest forecasts
    # The range of its students' forecasts when the plan was made.
    low = models.FloatField()
    high = models.FloatField()
    details = models.CharField(_("Teacher, room and time"), max_length=200, blank=True)

    class Meta:
        ordering = ["number"]


class Placement(models.Model):
    plan = models.ForeignKey(
        RevisionPlan, models.CASCADE, related_name="placements", db_index=False
    )
    student = models.ForeignKey(Student, models.CASCADE, related_name="placements", db_index=False)
    # Of the class. It is 0 for a student whom staff left out, so that they are not proposed again.
    number = models.PositiveSmallIntegerField()
    # When staff last decided on this student. Not editable, so a merge does not count it as a loss.
    forecast = models.FloatField(null=True, editable=False)

    class Meta:
        verbose_name = _("Revision class")
        constraints = [
            models.UniqueConstraint(fields=["student", "plan"], name="one_class_per_plan")
        ]
        indexes = [models.Index(fields=["plan", "number", "student"])]

    @property
    def class_name(self) -> str:
        return self.plan.class_name(self.number)


class Entry(models.Model):
    """Something that a member of staff wrote about a student."""

    author = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        abstract = True
        ordering = ["-pk"]


class Note(Entry):
    """Never shown to a student. Read them through `notes.visible_notes`."""

    student = models.ForeignKey(Student, models.CASCADE, related_name="notes")
    text = models.TextField(_("Note"), max_length=MAX_TEXT)
    shared = models.BooleanField(_("The homeroom teacher may read this"), default=False)
    follow_up = models.DateField(_("Follow up on"), null=True, blank=True)
    done = models.BooleanField(default=False)

    class Meta(Entry.Meta):
        indexes = [
            models.Index(
                fields=["follow_up", "student", "done"],
                condition=models.Q(done=False),
                name="open_follow_ups",
            )
        ]


class Advice(Entry):
    """Written for the student, who can read it at once."""

    student = models.ForeignKey(Student, models.CASCADE, related_name="advice")
    text = models.TextField(_("Advice"), max_length=MAX_TEXT)


class Target(models.Model):
    student = models.ForeignKey(Student, models.CASCADE, related_name="targets", db_index=False)
    paper = models.CharField(max_length=30)
    score = models.FloatField()

    class Meta:
        verbose_name = _("Target")
        constraints = [
            models.UniqueConstraint(fields=["student", "paper"], name="one_target_per_paper")
        ]

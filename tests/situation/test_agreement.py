"""After any sequence of staff actions, every surface tells the same story, and every count opens
its own list.
"""

import csv
import html
import re
from datetime import date
from random import Random

import pytest
from django.urls import reverse

from predictions.counseling.models import Note
from predictions.situation.situations import situation_of
from students import curriculum
from students.core.formats import chance, label
from students.models import Student
from students.signals import announce_change
from tests.admissions.markets import offer
from tests.conftest import run_jobs, signed_in
from tests.counseling.helpers import add_student
from tests.grades import files
from tests.reports.helpers import ordered
from tests.scores.schools import add_marks
from tests.situation.helpers import exported, offered, page, read, report, sheet, wish_for, words

ELECTIVES = ("foreign_language", "physics", "chemistry", "history")
STUDIED = ("math", "literature", *ELECTIVES)
HEADINGS = dict(zip(STUDIED, ("Toán", "Văn", "Ngoại ngữ", "Lý", "Hóa", "Sử"), strict=True))
NUMBER = r"\d+\.\d+"
TERM = rf"([A-Za-z][A-Za-z ]+) ({NUMBER})"
TERMS = rf"(?:[A-Za-z ]+ {NUMBER}(?: \(adjusted\))?(?: \+ )?){{3}}(?:priority {NUMBER})?"


class Staff:
    """Acts on one student through the pages."""

    def __init__(self, world, random):
        self.world, self.student, self.random = world, world.student, random
        self.client = signed_in(world.counselor)

    def post(self, name, *args, **data):
        assert self.client.post(reverse(name, args=args), data).status_code == 302

    def override(self):
        what = self.random.choice([*STUDIED, "math", "risk", "leaning"])
        values = {"risk": ["yes", "no"], "leaning": ["natural", "social"]}.get(
            what, ["1.5", "3", "6.25", "9"]
        )
        self.post(
            "counseling:override",
            self.student.pk,
            what,
            value=self.random.choice(values),
            reason="known",
        )

    def withdraw(self):
        if override := self.student.overrides.first():
            self.post("counseling:override", self.student.pk, override.what, withdraw="")

    def exemption(self):
        self.post(
            "counseling:details",
            students=self.student.pk,
            language_exempt=self.random.choice(["yes", "no"]),
        )

    def electives(self):
        chosen = self.random.sample([*ELECTIVES, "biology"], self.random.choice([1, 2, 2]))
        self.post("counseling:details", students=self.student.pk, electives=chosen)

    def results(self, count=4):
        papers = self.random.sample(
            ["math", "literature", *self.random.sample(ELECTIVES, 2)], count
        )
        self._upload(
            {paper: self.random.choice([1, 3.25, 4.5, 5.75, 6.5, 7, 8.25]) for paper in papers}
        )

    def some_results(self):
        self.results(self.random.randint(1, 3))

    def absence(self):
        self._upload({self.random.choice(STUDIED): "vắng"})

    def consent(self):
        agreed = "yes" if Student.objects.get(pk=self.student.pk).opted_out else "no"
        self.post(
            "privacy:student", self.student.pk, agreed=agreed, given_by="both", evidence="form"
        )

    def undo(self):
        if upload := self.world.school.uploads.filter(state="committed").order_by("pk").last():
            self.post("uploads:undo", upload.pk)

    def shuffled_actions(self):
        """Every kind, so that no seed leaves one out."""
        actions = [self.exemption, self.electives, self.absence, self.withdraw]
        actions += [self.results, self.some_results]
        actions += 2 * [self.consent, self.undo] + 3 * [self.override]
        return self.random.sample(actions, len(actions))

    def _upload(self, entries):
        row = {"code": self.student.school_code, "name": self.student.full_name}
        files.load(
            self.world.school,
            files.exam([row | {HEADINGS[paper]: entry for paper, entry in entries.items()}]),
        )


def check_scores(world):
    student, staff = Student.objects.get(pk=world.student.pk), world.counselor
    printed = [
        row
        for row in csv.DictReader(exported(world.school)[0].splitlines())
        if row["full_name"] == str(student)
    ]
    scores = {row["code"]: float(row["score"]) for row in printed}
    papers = {row["code"]: scores[row["code"]] for row in printed if row["kind"] == "subject"}
    totals = [row["code"] for row in printed if row["kind"] == "combination"]
    check_against_the_records(student, papers)

    own_page, pdf = page(world.student_user, "counseling:student", student.pk).text, report(world)
    assert scores_on(own_page, map(label, curriculum.papers(2027))) == {
        label(p): s for p, s in papers.items()
    }
    assert scores_on(page(staff, "counseling:student", student.pk).text, totals) == scores_on(
        own_page, totals
    )
    assert scores_on(own_page, totals).items() <= scores.items()
    for paper in situation_of(student).outlook.sitting:
        printed_score = re.search(rf"{label(paper)} ({NUMBER})\*? (real result|{NUMBER} –)", pdf)
        assert float(printed_score[1]) == papers[paper]

    full = [
        row
        for row in sheet(ordered(staff, "records"), "Forecast")
        if row["Full name"] == str(student)
    ]
    in_excel = {
        row["Subject or combination"]: row["Forecast or result"]
        for row in full
        if row["Forecast or result"]
    }
    assert in_excel == {label(code): score for code, score in scores.items()}

    [line] = sheet(page(staff, "counseling:export", q=student.school_code))
    roster = words(page(staff, "counseling:roster", q=student.school_code).text.split("<tbody>")[1])
    for paper in curriculum.papers(2027):
        assert line.get(f"Forecast or result: {label(paper)}") in (None, papers.get(paper))
    assert (line["Best combination"] or None, line["Combination total"]) == next(
        ((code, scores[code]) for code in totals), (None, None)
    )
    if totals:
        assert float(re.search(rf"{totals[0]} ({NUMBER})", roster)[1]) == scores[totals[0]]
        assert float(re.search(rf"{totals[0]} · ({NUMBER})", pdf)[1]) == scores[totals[0]]
    for text in (words(own_page), pdf):
        shown = re.search(rf"Graduation score ({NUMBER})", text)
        assert (shown and float(shown[1])) == line["Graduation score"]
    assert ("Adjusted by a counselor" in roster) == (
        "Adjusted by a counselor" in read(staff, "counseling:student", student.pk)
    )

    risk = (line["Chance of not passing (%)"] or 0) / 100
    assert risk <= 0.05 or "On course to graduate" not in own_page
    check_chances(world, papers, risk, pdf)


def check_against_the_records(student, papers):
    exam = student.marks.filter(period="exam").first()
    results, absent = (exam.scores, exam.absent) if exam else ({}, [])
    assert papers.items() >= results.items()
    forecast = papers.keys() - results.keys()
    assert forecast.isdisjoint({"math", "literature"}.intersection(absent))
    assert not (student.opted_out and forecast)
    assert not (student.language_exempt and "foreign_language" in forecast)
    for override in student.overrides.filter(what__in=forecast):
        assert papers[override.what] == float(override.value)


def check_chances(world, papers, risk, pdf):
    wishes = page(world.student_user, "admissions:wishes", world.student.pk)
    status = wishes.context["status"]
    sums = re.findall(rf": ({NUMBER}) · expected cut-off: {NUMBER} = ({TERMS})", words(wishes.text))
    assert len(sums) == sum(line.detail is not None for line in status.wishes)
    by_name = {label(paper): score for paper, score in papers.items()}
    for total, terms in sums:
        parts = {name: float(points) for name, points in re.findall(TERM, terms)}
        assert sum(parts.values()) == pytest.approx(float(total))
        parts.pop("priority", None)
        assert parts.items() <= by_name.items()
    if status.miss_all is not None:
        assert status.miss_all >= min(risk - 0.01, 0.99)
        assert f"Chance of a place on this list: {chance(1 - status.miss_all)}" in pdf


def scores_on(markup, names):
    pattern = r'<span class="name">\s*<b>([^<]+)</b>(?:(?!</li>).)*?<b class="score">([\d.]+)</b>'
    wanted = set(names)
    return {
        name: float(score)
        for name, score in re.findall(pattern, markup, re.DOTALL)
        if name in wanted
    }


def counts_with_lists(user):
    """Each link to the roster that has a number in it or beside it."""
    names = ["counseling:dashboard", "counseling:subjects"]
    pages = [
        page(user, name, code="physics").text
        for name in names + ["counseling:release"] * (user.role != "teacher")
    ]
    link = (
        r'href="(/students/\?[^"]*(?:show|level|leaning|revise|sits|'
        r'went)=[^"]*)">(?=(.{0,900}))'
    )
    for markup in pages:
        for address, rest in re.findall(link, markup, re.DOTALL):
            yield html.unescape(address), int(re.search(r"(?<![\w.])\d+(?![\w.])", words(rest))[0])


def check_counts(user):
    counts, client = dict(counts_with_lists(user)), signed_in(user)
    assert len(counts) > 10
    assert {
        address: client.get(address).context["page"].paginator.count for address in counts
    } == counts


@pytest.fixture
def school(world):
    others = [add_student(world, name, "12A2", released=True) for name in files.OTHERS[:2]]
    younger = add_student(world, files.OTHERS[2], "11A1", 2028)
    random = Random(0)
    for student in (world.student, world.classmate, *others, younger):
        studied = (
            STUDIED
            if student != world.classmate
            else ("math", "literature", "history", "geography")
        )
        add_marks(
            student,
            11,
            "year",
            **{subject: round(random.uniform(4.5, 8.5), 1) for subject in studied},
        )
        for _ in range(2):
            Note.objects.create(
                student=student, text="Call home", follow_up=date(2027, 1, 3), shared=True
            )
    world.school.students.update(released=True, region="KV2")
    menus = [("A00", "A01"), ("D01", "D14"), ("C01", "C03", "C02")]
    cutoffs = [
        offer(15 + 3 * number, number, combinations=menu) for number, menu in enumerate(menus)
    ]
    wish_for(
        world.student,
        offered(world.school, *cutoffs, offer(9, 3, combinations=menus[2], level="college")),
    )
    announce_change(world.school)
    run_jobs()


@pytest.mark.parametrize("seed", range(2))
def test_every_surface_agrees_after_each_action(world, school, seed):
    staff = Staff(world, Random(seed))
    for step, action in enumerate(staff.shuffled_actions()):
        print(action.__name__)  # shown if the test fails
        action()
        run_jobs()
        check_scores(world)
        check_counts(world.teacher if step % 2 else world.counselor)

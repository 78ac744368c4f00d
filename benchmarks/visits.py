"""Who asks for which addresses of each view, in the lived-in school.

Import it after `start_django`.
"""

from collections.abc import Callable, Iterator
from datetime import date, timedelta
from functools import cache
from statistics import mode
from typing import Any, NamedTuple
from unittest.mock import patch

from django.urls import URLPattern, URLResolver, get_resolver, resolve, reverse
from django.utils import timezone

from benchmarks import harness
from benchmarks.lived_in import NAME, WISHES, YEAR
from predictions.admissions.models import Outcome
from predictions.answers.settling import waiting_for
from predictions.catalogue.store import whole_catalogue
from predictions.counseling.models import RevisionPlan
from predictions.counseling.selection import SORTS, STATES
from students.access import is_public, roles_of
from students.accounts import second_factor
from students.accounts.setup import setup_path
from students.core.exports import flow as exports
from students.core.exports.models import Export
from students.core.jobs import runner
from students.grades.sheets.blanks import BLANKS
from students.models import Role, School, User
from students.operations.backups import storage
from students.uploads.importers import kinds

VISITOR, HALFWAY = "signed out", "awaiting a code"
READERS = (Role.COUNSELOR, Role.ADMIN, Role.TEACHER, Role.ADMISSIONS, Role.OPERATOR, Role.STUDENT)
ABOUT_A_STUDENT = "students/<int:pk>/"
LAST, PAST, NEXT = "page=9999", f"year={YEAR - 1}", f"year={YEAR + 1}"
# What links and GET forms add to a view's address.
QUERIES = {
    "counseling:dashboard": [PAST, NEXT],
    "counseling:subjects": [PAST, "code=natural", "code=literature", LAST],
    "counseling:mocks": [PAST, LAST, "paper=math", f"{PAST}&paper=math", "class_name=12A2"],
    "counseling:revision": ["paper=literature&threshold=&class_size=35"],
    "counseling:revision_plan": ["class=2", "q=nguyen"],
    "counseling:checklist": [PAST, "class_name=12A2"],
    "counseling:destinations": [PAST, "class_name=12A2"],
    "counseling:roster": [
        PAST,
        NEXT,
        LAST,
        "q=nguyen",
        "q=minh+an",
        "class_name=12A2",
        "level=Khá",
        "leaning=social",
        "intention=unknown",
        "revise=math&sort=paper",
        "missing=10-term1",
        f"{PAST}&went=enrolled",
        f"{PAST}&went=undecided",
        *(f"sort={sort}" for sort in SORTS),
        *(f"sort={sort}&{LAST}" for sort in SORTS),
        *(f"show={state}&sort=urgency" for state in ("follow_up", *STATES)),
    ],
    "counseling:details": [LAST, "class_name=12A2", "show=no_electives"],
    "counseling:student": ["as=student"],
    "situation:target": ["of=math&target=8", "of=C01&target=24,5"],
    "scores:model": ["stage=2&plot=literature"],
    "admissions:suggestions": ["band=reach", "band=safe"],
    "admissions:search": ["q=kinh+te", "q=k", f"q=bac+si&{LAST}"],
    "admissions:colleges": [LAST],
    "admissions:subjects": ["career=doctor"],
    "admissions:student_subjects": ["career=doctor"],
    "admissions:electives": [LAST],
    "admissions:rules": [PAST],
    "admissions:universities": ["q=dai+hoc", "code=BKA", "code=QSX"],
    "catalogue:export": ["field=748"],
    "catalogue:index": [
        LAST,
        "q=cong+nghe",
        "q=k",
        "q=giao+vien",
        "q=cntt+bach+khoa+hn",
        "university=KSA",
        "field=734",
        "province=Hà+Nội",
        "level=university",
        "university=BKA",
    ],
    "privacy:class_consent": ["class_name=12A2"],
    "grades:index": [PAST, LAST],
    "grades:held": [LAST],
    "grades:settle": ["q=nguyen"],
    "grades:identity": ["q=nguyen"],
    "grades:correct": [LAST],
    "uploads:upload": ["rows=2&problems=2", "rows=9999&problems=9999"],
    "operations:audit": [
        "before=500",
        "action=view",
        "action=erase",
        f"day={timezone.localdate() - timedelta(days=150)}",
        "person=nguyen",
        "person=counselor",
        f"person=00{YEAR % 100}000007",
    ],
    "enrolment:offers": ["quota=200", "quota=40&part=1"],
    "enrolment:candidates": [LAST, "order=unlikely&q=an", "order=score"],
}
TYPED_SUBJECTS = ("math", "literature", "history", "physics", "chemistry")
# Forms that only read, but are posted to keep marks out of the browser's history.
POSTED: dict[str, dict[str, Any]] = {
    "situation:what_if": {"math": "9", "literature": "7,5"},
    "scores:quick": {
        "exam_year": YEAR,
        **{f"{subject}_10_year": "7,5" for subject in TYPED_SUBJECTS},
        **{f"{subject}_11_year": "7,5" for subject in TYPED_SUBJECTS},
    },
}
NEED_A_QUERY = ("catalogue:export",)  # the whole catalogue is a job's work
# These pages follow the year's calendar, so they are also visited as if on a day of each season.
SEASONAL = ("counseling:dashboard", "counseling:student", "counseling:checklist")
DAYS = [date(YEAR, month, day) for month, day in ((3, 1), (7, 8), (7, 25), (8, 18), (10, 1))]
ASKED_BY_HTMX = ("jobs:progress", "situation:combinations")
REDIRECTS = ("home", "counseling:me")


class Visit(NamedTuple):
    view: str
    who: str  # a username, VISITOR or HALFWAY
    url: str
    posted: dict[str, Any] | None = None
    day: date | None = None  # in place of today

    def __str__(self) -> str:
        day = f" on {self.day}" if self.day else ""
        method = "POST " if self.posted else ""
        return f"{self.who}: {method}{self.url}{day}"

    def send(self) -> Any:
        if not (day := self.day):
            return self._request()
        with patch.object(timezone, "localdate", lambda *_: day):
            return self._request()

    def _request(self) -> Any:
        """An error or a redirect would be quick, and so must never pass for the page."""
        client = client_of(self.who)
        headers = {"HX-Request": "true"} if self.view in ASKED_BY_HTMX else {}
        if self.posted:
            response = client.post(self.url, self.posted)
        else:
            response = client.get(self.url, headers=headers)
        if response.status_code == 302 and response.url.startswith("/exports/"):
            response = _made_by_its_job(client, resolve(response.url).kwargs["pk"])
        if response.status_code != (302 if self.view in REDIRECTS else 200):
            raise SystemExit(f"{self} answered {response.status_code}")
        return response

    @property
    def bare(self) -> "Visit":
        return Visit(
            "bare", Role.COUNSELOR if self.who in (VISITOR, HALFWAY) else self.who, "/bare/"
        )


def _made_by_its_job(client: Any, pk: int) -> Any:
    """The cost of a long file includes its job."""
    export = Export.objects.get(pk=pk)
    runner.run(export.job.pk)
    response = client.get(reverse("exports:download", args=[pk]))
    export.delete()  # or the next visit would get it ready made
    return response


@cache
def client_of(who: str) -> Any:
    client = harness.client_for(User.objects.filter(username=who).first())
    if who == HALFWAY:
        user = User(username="two-step", role=Role.COUNSELOR, school=School.objects.get(name=NAME))
        user.set_password(HALFWAY)
        user.save()
        second_factor.new_device(user, key=None).save()
        client.post(reverse("accounts:login"), {"username": user.username, "password": HALFWAY})
    return client


def views_that_answer_get() -> dict[str, URLPattern]:
    return {
        name: pattern
        for name, pattern in _named(get_resolver().url_patterns)
        if _answers_get(name, pattern)
    }


def _named(patterns: list[Any], prefix: str = "") -> Iterator[tuple[str, URLPattern]]:
    for pattern in patterns:
        if isinstance(pattern, URLResolver):
            yield from _named(
                pattern.url_patterns, f"{pattern.namespace}:" if pattern.namespace else prefix
            )
        elif pattern.name:
            yield prefix + pattern.name, pattern


def _answers_get(name: str, pattern: URLPattern) -> bool:
    url = reverse(name, args=[0] * len(pattern.pattern.converters))
    response = client_of(_readers(pattern.callback)[0]).options(url)
    return response.status_code != 405 or "GET" in response["Allow"]


def _readers(view: Callable[..., Any]) -> list[str]:
    if is_public(view):
        return [VISITOR]
    return [
        "keen" if role == Role.STUDENT else role.value for role in READERS if role in roles_of(view)
    ]


class Visits:
    def __init__(self) -> None:
        self.school = School.objects.get(name=NAME)
        self.students = {name: self.school.students.get(user__username=name) for name in WISHES}
        self.arguments = self._arguments()

    def to(self, view: str, pattern: URLPattern) -> Iterator[Visit]:
        """None, for a view whose arguments nobody has listed here."""
        for who, arguments in self._asking(view, pattern):
            if len(arguments) == len(pattern.pattern.converters):
                url = reverse(view, args=arguments)
                plain = [] if view in NEED_A_QUERY else [""]
                for query in (*plain, *QUERIES.get(view, ())):
                    yield Visit(view, who, f"{url}?{query}".strip("?&"))
                if view in SEASONAL:
                    yield from (Visit(view, who, url, day=day) for day in DAYS)
                if view in POSTED:
                    yield Visit(view, who, url, POSTED[view])

    def _asking(self, view: str, pattern: URLPattern) -> Iterator[tuple[str, tuple[Any, ...]]]:
        readers = _readers(pattern.callback)
        if view in self.arguments:
            for who, *arguments in self.arguments[view]:
                yield who, tuple(arguments)
        elif str(pattern.pattern).startswith(ABOUT_A_STUDENT):
            for name, student in self.students.items():
                yield readers[0], (student.pk,)
                if "keen" in readers:  # students may open it, so each opens their own
                    yield name, (student.pk,)
            if Role.TEACHER in readers:
                yield Role.TEACHER, (self.students["keen"].pk,)
        else:  # an admin sees what a counselor does
            for who in readers:
                if who != Role.ADMIN or who == readers[0]:
                    yield who, ()

    def _arguments(self) -> dict[str, list[tuple[Any, ...]]]:
        """For each view that needs more than a student: who asks, and then the arguments."""
        school = self.school
        students = self.students.values()
        counselor = Role.COUNSELOR
        admin = Role.ADMIN
        programme = max(
            whole_catalogue(school.pk).programmes, key=lambda programme: len(programme.cutoffs)
        )
        attended = Outcome.objects.filter(school=school).exclude(programme_key="")
        most_attended = mode(attended.values_list("programme_key", flat=True))
        draft, keen = school.uploads.get(kind="marks", state="draft"), self.students["keen"]
        waiting = school.jobs.create(kind="waiting", not_before=timezone.now() + timedelta(days=1))
        backups = [
            (admin, kept.path.name) for kept in storage.listing() if kept.school == school.pk
        ]
        sheets = {"year": YEAR, "class_name": keen.class_name}
        export = exports.order(school, school.users.get(username=counselor), "sheets", sheets)
        runner.run(export.job.pk)
        plan = [(who, RevisionPlan.objects.get().pk) for who in (counselor, Role.TEACHER)]
        return {
            "accounts:code": [(HALFWAY,)],
            "accounts:setup": [
                (VISITOR, setup_path(School.objects.create(name="New")).split("/")[2])
            ],
            "accounts:edit_staff": [(admin, school.users.get(username=Role.TEACHER).pk)],
            "students:edit_marks": [
                (counselor, keen.pk, 12, "term1", 0),
                (counselor, keen.pk, 12, "exam", 0),
            ],
            "jobs:progress": [(counselor, waiting.pk)],
            "uploads:upload": [(admin, upload.pk) for upload in school.uploads.all()],
            "uploads:history": [(admin, kind) for kind in kinds()],
            "uploads:whole_preview": [(counselor, draft.pk)],
            "grades:blank": [(counselor, slug) for slug in BLANKS],
            "grades:correct": [(counselor, draft.pk, 0)],
            "grades:columns": [
                (admin, one.pk) for one in school.uploads.filter(state="draft") if one != draft
            ],
            "grades:marked_copy": [(counselor, draft.pk, 0)],
            "grades:settle": [(counselor, held.pk) for held in school.held_rows.waiting()[:3]],
            "answers:settle": [
                (counselor, response.pk)
                for response in waiting_for(school.users.get(username=counselor))[:4]
            ],
            "grades:merge": [
                (counselor, keen.pk, self.students[name].pk) for name in ("weak", "undecided")
            ],
            "operations:confirm_address": [(VISITOR, "used")],
            "operations:await_restore": [(VISITOR, "unknown")],
            "operations:restore_kept": backups,
            "operations:download_backup": backups,
            "scores:run": [(counselor, run.pk) for run in school.runs.all()],
            "catalogue:programme": [
                *((who, programme.key) for who in (counselor, "keen")),
                (counselor, most_attended),
            ],
            "admissions:past_students": [(who, most_attended) for who in (counselor, Role.TEACHER)],
            "catalogue:edit": [(counselor, programme.key, programme.cutoffs[0].fingerprint)],
            "catalogue:fee": [(counselor, programme.key)],
            "catalogue:institution": [(counselor, programme.university.code)],
            "counseling:revision_plan": plan,
            "counseling:revision_moves": plan,
            "counseling:print_revision": plan,
            "counseling:export_revision": plan,
            "counseling:edit_note": [(counselor, keen.pk, keen.notes.earliest("pk").pk)],
            "counseling:override": [(counselor, student.pk, "level") for student in students],
            "exports:show": [(counselor, export.pk)],
            "exports:download": [(counselor, export.pk)],
            "privacy:purge": [(admin, YEAR - 1)],
        }

import re
from collections.abc import Collection
from statistics import fmean
from typing import Any

from django.core.management.base import CommandError, CommandParser

from predictions.admissions import credentials
from predictions.admissions.chances.assessment import assess
from predictions.admissions.chances.candidate import ExamCandidate
from predictions.admissions.chances.chance import Chance
from predictions.admissions.chances.transcript import TranscriptMarks
from predictions.catalogue.store import catalogue_for
from predictions.scores.forest.outlook import Outlook
from predictions.situation.graduation import GraduationRecord
from predictions.situation.graduation_risk import prospects
from predictions.situation.levels import FEWEST_MARKS
from predictions.situation.rules import Rules, built_in_rules
from students import curriculum
from students.core.commands import SituCommand
from students.core.messages import InputError
from students.models import Student
from students.tables.writing import csv_text

COLUMNS = [
    "university_code",
    "programme_code",
    "programme_name",
    "combination",
    "total",
    "expected_cutoff",
    "chance",
    "method",
]
CREDENTIAL_OPTIONS = {
    "ielts": "ielts",
    "toefl": "toefl_ibt",
    "vact": "vact",
    "hsa": "hsa",
    "tsa": "tsa",
    "vsat": "vsat",
}
NUMBER = re.compile(r"[0-9]{1,2}([.,][0-9]{1,2}0*)?")
# A comma between digits is a decimal comma.
BETWEEN_SCORES = re.compile(r"[,;\s]+(?=[^0-9,;\s])")


class Command(SituCommand):
    help = (
        "Print the chance of admission to every programme that these scores are open to, "
        "by the best way in."
    )

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--exam-year", type=int, required=True)
        parser.add_argument(
            "--scores", required=True, help="such as math=8,literature=7,physics=7.5,chemistry=8.25"
        )
        parser.add_argument(
            "--language", type=str.lower, choices=curriculum.LANGUAGE_NAMES, help="default: english"
        )
        parser.add_argument(
            "--region",
            type=str.upper,
            choices=Student.Region.values,
            default=Student.Region.KV3.value,
        )
        parser.add_argument(
            "--group", type=str.upper, choices=Student.Group.values, help="priority group"
        )
        parser.add_argument("--bonus", default="0", help="bonus points, on 30")
        parser.add_argument(
            "--transcript",
            help="each subject's mean over the three years, such as math=8,physics=8.4",
        )
        for option, kind in CREDENTIAL_OPTIONS.items():
            top = credentials.RANGES[kind][1]
            parser.add_argument(f"--{option}", help=f"{credentials.NAMES[kind]} score, up to {top}")

    def handle(self, *args: Any, exam_year: int, **options: Any) -> None:
        if exam_year not in curriculum.EXAM_YEARS:
            first, last = curriculum.EXAM_YEARS[0], curriculum.EXAM_YEARS[-1]
            raise CommandError(f"The exam year must be from {first} to {last}.")
        rules, catalogue = built_in_rules(exam_year), catalogue_for(None, exam_year)
        assessment = assess(self.candidate(options, rules), catalogue, rules)
        chances = [chance for chance in assessment.of_each(assessment.offers.programmes) if chance]
        self.stdout.write(csv_text(COLUMNS, map(row_of, chances)))
        if not catalogue.programmes:
            self.stderr.write(
                f"The catalogue has no cut-offs from before {exam_year}. "
                "Add some with import_cutoffs."
            )
        elif not chances:
            self.stderr.write("No programme in the catalogue takes a combination of these papers.")

    def candidate(self, options: dict[str, Any], rules: Rules) -> ExamCandidate:
        year = rules.exam_year
        languages = {options["language"]: "--language"} if options["language"] else {}
        scores = marks_in("--scores", options["scores"], year, languages)
        self.check_scores(scores, rules)
        marks = None
        if options["transcript"] is not None:
            means = marks_in("--transcript", options["transcript"], year, languages)
            marks = TranscriptMarks(means, grade12=means)
            if len(means) < FEWEST_MARKS:
                self.stderr.write(
                    "For the level and the average, the other subjects are taken to be like these."
                )

        outlook = Outlook(year, {}, language=next(iter(languages), "english")).with_results(scores)
        graduation = None
        if marks:
            averages = dict.fromkeys(curriculum.GRADES, fmean(marks.means.values()))
            graduation = prospects(rules, outlook, GraduationRecord(averages))
        return ExamCandidate(
            outlook,
            options["region"],
            options["group"] or "",
            number_in(options["bonus"], "--bonus", rules.max_bonus),
            marks=marks,
            credentials=credentials_in(options),
            graduation=(graduation.score if graduation else 0, 0),
        )

    def check_scores(self, scores: dict[str, float], rules: Rules) -> None:
        year = rules.exam_year
        if not curriculum.can_sit_together(scores, year):
            self.stderr.write(
                f"No candidate sits all these papers in {year}, "
                "so each combination is taken by itself."
            )
        if min(scores.values()) <= rules.failing_paper:
            self.stderr.write(
                f"A paper at {rules.failing_paper:g} or below fails the exam, "
                "and with it admission."
            )


def marks_in(option: str, text: str, year: int, languages: dict[str, str]) -> dict[str, float]:
    """By paper, or for --transcript by subject.

    `languages` gathers which option named which language.
    """
    marks = {}
    for part in BETWEEN_SCORES.split(re.sub(r"\s*=\s*", "=", text).strip(" ,;").lower()):
        name, equals, value = part.partition("=")
        if not equals:
            raise CommandError(
                f"Cannot read {part!r} in {option}. Write each as paper=score, such as math=8.25."
            )
        mark = number_in(value, name, 10)
        code = paper_named(name, year) if option == "--scores" else subject_named(name, year)
        if code in marks:
            raise CommandError(f"{option} gives {code} twice.")
        marks[code] = mark
        if name in curriculum.LANGUAGE_NAMES:
            for earlier, named_by in languages.items():
                if earlier != name:
                    raise CommandError(f"{option} gives {name}, but {named_by} says {earlier}.")
            languages.setdefault(name, option)
    if len(marks) < 3:
        raise CommandError(f"A combination has three papers, so {option} needs at least three.")
    return marks


def credentials_in(options: dict[str, Any]) -> dict[str, float]:
    scores = {}
    for option, kind in CREDENTIAL_OPTIONS.items():
        if options[option] is None:
            continue
        try:
            scores[kind] = credentials.checked(
                kind, credentials.score_in(kind, str(options[option])) or 0
            )
        except InputError as error:
            raise CommandError(f"--{option}: {error}") from error
    return scores


def number_in(text: str, name: str, top: float) -> float:
    if not NUMBER.fullmatch(text) or (number := float(text.replace(",", "."))) > top:
        raise CommandError(
            f"{name} must be a number from 0 to {top:g} with at most two decimals, not {text!r}."
        )
    return number


def paper_named(name: str, year: int) -> str:
    code = "industrial_technology" if name == "technology" else name
    return one_of(code, curriculum.papers(year), f"The exam of {year} has no paper {name!r}.")


def subject_named(name: str, year: int) -> str:
    subjects = curriculum.transcript_subjects(year)
    return one_of(
        curriculum.subject_of(name), subjects, f"A transcript of {year} has no subject {name!r}."
    )


def one_of(code: str, known: Collection[str], complaint: str) -> str:
    if code in curriculum.LANGUAGE_NAMES:
        return "foreign_language"
    if code not in known:
        raise CommandError(f"{complaint} It has: {', '.join(known)}.")
    return code


def row_of(chance: Chance) -> list[object]:
    programme = chance.programme
    return [
        programme.university.code,
        programme.code,
        programme.name,
        chance.combination,
        chance.total,
        chance.expected_cutoff,
        round(chance.probability, 3),
        f"{chance.method}+{chance.certificate}" if chance.certificate else chance.method,
    ]

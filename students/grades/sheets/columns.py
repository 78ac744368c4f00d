"""The meaning of every column: from its header, from its neighbours and its cells."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from datetime import date
from itertools import chain, pairwise

from students.curriculum import SUBJECT_NAMES, TRANSCRIPT_PERIODS
from students.grades.sheets import shorthand, values, words
from students.grades.sheets.drafts import Draft, first_of, ignore
from students.grades.sheets.labels import COMPONENTS, SOME_MARK, Label, read_path
from students.grades.sheets.reading import IGNORED, SITTINGS, Facts, GradeColumn
from students.names import fold
from students.tables import cells
from students.tables.grids import Cell
from students.tables.headers import header_key
from students.tables.table import Column as PlainColumn
from students.tables.titles import SURNAMES
from students.tables.vocabulary import Path, numbered

MARK_MEANINGS = frozenset(
    [*SUBJECT_NAMES, "results", "elective_score", "subject_mark", *COMPONENTS]
)
SUMMARY_MEANINGS = frozenset(["average", "level", "conduct"])
_SINGLE_DETAILS = {*words.DETAILS.values()} - {"birth_date"}  # those may be split by sex
_BIRTH_PARTS = {"ngay": "birth_day", "thang": "birth_month", "nam": "birth_year"}
_NATIONAL = re.compile("tn|totnghiep|thpt|exam")
_PARENT_OR_TEACHER = re.compile("cha|me$|phuhuynh|gv|giaovien")
_FEWEST_TICKS = 5
_SEXES = frozenset(["nam", "nu", "x", "m", "f"])


def understand(
    plain: Sequence[PlainColumn],
    paths: Mapping[int, Path],
    sample: Sequence[Sequence[Cell]],
    title: Facts,
) -> list[GradeColumn]:
    """`title` has a subject also where a name or an answer gave that of the whole table."""
    spans = Counter(path[0] for path in paths.values() if path)
    everything = []
    for index, path in paths.items():
        label = read_path(path, shared=bool(path) and spans[path[0]] > 1)
        everything.append(Draft(index, path, label, [row[index] for row in sample]))
    drafts = [draft for draft in everything if draft.path or draft.filled()]
    for draft in drafts:
        _check_against_cells(draft)
    _settle_names(drafts)
    _settle_birth_parts(drafts)
    _settle_unnamed(drafts)
    _settle_class(drafts)
    _drop_side_table(drafts)
    shorthand.spell_out(drafts)
    _settle_marks(drafts, title)
    _drop_ticks([draft for draft in drafts if draft.meaning in SUBJECT_NAMES])
    _keep_first_details(drafts)
    return list(_columns(everything, plain))


def _check_against_cells(draft: Draft) -> None:
    """Some headers mean one of two things, and the cells tell which."""
    is_unsure = draft.meaning in (SOME_MARK, IGNORED)
    is_empty_results = draft.key == "diemthi" and not draft.filled()
    if is_empty_results or (is_unsure and draft.mostly(values.has_results)):
        draft.label = Label("results")
    elif draft.meaning == "language" and draft.mostly(values.is_mark):
        draft.means("foreign_language")
    elif draft.meaning == "foreign_language" and draft.mostly(values.language):
        draft.means("language")
    elif draft.meaning == "class_name" and draft.mostly(_is_grade_alone):
        draft.means("grade")
    elif draft.meaning == "grade" and not draft.mostly(_names_a_grade):
        draft.means(IGNORED)  # "Khối" is also an admission combination, such as A00
    elif draft.meaning == "birth_date" and draft.mostly(_is_year):
        draft.means("birth_year")
    elif draft.meaning == SOME_MARK and draft.key.startswith("hk") and draft.mostly(values.rating):
        draft.means("conduct")
    elif draft.key == "hk" and draft.mostly(lambda cell: values.term_number(cell) in (1, 2), 0.9):
        draft.means("period")


def _settle_names(drafts: list[Draft]) -> None:
    for draft in drafts:
        if draft.key == "ho" and draft.mostly(_is_words):
            draft.means("family_name")
    named = [draft for draft in drafts if draft.meaning in words.NAMES]
    for draft in named:
        if not draft.filled() and any(other.filled() for other in named):
            draft.means(IGNORED)  # a hidden twin of the real column
    full, family, given = (first_of(drafts, meaning) for meaning in words.NAMES)
    first = full or family or _find_names(drafts, given)
    given = given or (first and _unheaded_given_name(drafts, first))
    if full and (family or (given and _ends_with(full, given))):
        ignore(filter(None, (family, given)))
    elif first and given:
        first.means("family_name")
        given.means("given_name")
    elif only := first or given:
        only.means("full_name")


def _find_names(drafts: list[Draft], given: Draft | None) -> Draft | None:
    """A column of names whose header is missing or unknown."""
    if given:
        candidates = [draft for draft in drafts if draft.index == given.index - 1]
    else:
        candidates = [draft for draft in drafts if not _PARENT_OR_TEACHER.search(draft.whole_key)]
    people = [
        draft
        for draft in candidates
        if draft.meaning == IGNORED and draft.mostly(starts_with_surname, 0.5)
    ]
    # "Trường" (school) passes for the surname Trương, but a column of schools varies less.
    return max(people, key=lambda draft: len(set(draft.sample)), default=None)


def _unheaded_given_name(drafts: list[Draft], first: Draft) -> Draft | None:
    """One header merged over two columns leaves the second without text, or with the same text."""
    beside = next((draft for draft in drafts if draft.index == first.index + 1), None)
    if (
        not beside
        or beside.path not in ((), first.path)
        or 2 * len(beside.filled()) < len(first.filled())
    ):
        return None
    return beside if _are_given_names(beside.filled()) else None


def _are_given_names(filled: Sequence[Cell]) -> bool:
    keys = [header_key(str(cell)) for cell in filled]
    is_sex = set(keys) <= _SEXES and keys not in (["nam"], ["nam"] * 2)  # Nam is a name too
    is_ethnicity = 3 * filled.count("Kinh") > len(filled)
    single_words = sum(_is_words(cell) and len(str(cell).split()) == 1 for cell in filled)
    return not (is_sex or is_ethnicity) and single_words >= 0.6 * len(filled)


def _ends_with(full: Draft, given: Draft) -> bool:
    matches = []
    for whole, last in zip(full.sample, given.sample, strict=True):
        if whole and last:
            matches.append(fold(str(whole)).endswith(f" {fold(str(last))}"))
    return sum(matches) >= 0.6 * len(matches)


def _settle_birth_parts(drafts: list[Draft]) -> None:
    for three in zip(drafts, drafts[1:], drafts[2:], strict=False):
        if [draft.key.removesuffix("sinh") for draft in three] == list(_BIRTH_PARTS):
            for draft, meaning in zip(three, _BIRTH_PARTS.values(), strict=True):
                draft.label = Label(meaning)
            return
    ignore(draft for draft in drafts if draft.meaning == "birth_year")


def _settle_unnamed(drafts: list[Draft]) -> None:
    """A column with no header is used only where its cells leave no doubt. Marks never are."""
    for meaning, test in (("birth_date", _is_date), ("candidate_number", _is_long_code)):
        rivals = words.CODES if meaning in words.CODES else (meaning,)
        found = [
            draft
            for draft in drafts
            if not draft.path and draft.meaning == IGNORED and draft.mostly(test, 0.8)
        ]
        if found and not any(draft.meaning in rivals for draft in drafts):
            found[0].means(meaning)


def _settle_class(drafts: list[Draft]) -> None:
    """The one column of class names, under a header such as "Lớp 12" or "Em học lớp".

    "Lớp cũ" is another year's.
    """
    unread = [
        draft for draft in drafts if draft.meaning in (SOME_MARK, IGNORED) and "lop" in draft.key
    ]
    found = [draft for draft in unread if draft.mostly(_is_class, 0.8)]
    if len(found) != 1 or first_of(drafts, "class_name"):
        return
    if not re.search("cu|moi|truoc|sau", found[0].key):
        found[0].label = Label("class_name")


def _drop_side_table(drafts: list[Draft]) -> None:
    """Statistics may stand beside the students, past an empty column, under the same subjects."""
    for position, (left, right) in enumerate(pairwise(drafts), 1):
        is_apart = right.index > left.index + 1 and right.mostly(_is_words, 0.3)
        if not is_apart or right.meaning not in (IGNORED, "level", "class_name"):
            continue
        earlier = {draft.label for draft in drafts[:position] if draft.meaning in SUBJECT_NAMES}
        repeats_a_subject = any(draft.label in earlier for draft in drafts[position:])
        if repeats_a_subject and len(right.filled()) < len(drafts[0].filled()):
            ignore(drafts[position:])
            return


def _settle_marks(drafts: list[Draft], title: Facts) -> None:
    """A table has either a column for each subject, or the tests and averages of one subject."""
    subjectless = [draft for draft in drafts if draft.meaning == SOME_MARK]
    if any(draft.meaning in SUBJECT_NAMES or draft.meaning == "results" for draft in drafts):
        ignore(
            draft for draft in drafts if draft.meaning in COMPONENTS or draft.meaning == "subject"
        )
        _settle_summary(drafts, subjectless, title)
        _settle_electives(drafts)
    else:
        _settle_subject_book(
            drafts, subjectless, bool(title.subject or first_of(drafts, "subject"))
        )


def _settle_summary(drafts: list[Draft], subjectless: list[Draft], title: Facts) -> None:
    """Beside subjects, "ĐTB" is the overall average, and a lone "CN" is Công nghệ, not Cả năm."""
    has_terms = any(
        draft.label.period in ("term1", "term2") and not draft.label.averaged
        for draft in subjectless
    )
    for draft in subjectless:
        if draft.key == "cn" and not draft.label.averaged and not has_terms:
            draft.label = replace(draft.label, meaning="technology", period=_period_above(draft))
        else:
            draft.means("average" if draft.label.averaged else IGNORED)
    subjects = [draft for draft in drafts if draft.meaning in SUBJECT_NAMES]
    _settle_exam_papers(subjects, {draft.key for draft in drafts}, title)
    years = [draft for draft in subjects if draft.label.period == "year"]
    if len(years) == 1 and years[0].meaning == "technology" and years[0].key.endswith("cn"):
        # With no other year mark, the CN of "Công nghệ CN" is công nghiệp, and not cả năm.
        years[0].label = replace(years[0].label, meaning="industrial_technology", period=None)


def _settle_exam_papers(subjects: list[Draft], keys: set[str], title: Facts) -> None:
    """Columns marked "thi" or "TN", where they stand beside a teacher's marks."""
    papers, taught = [], []
    for draft in subjects:
        if not draft.label.sat:
            taught.append(draft)
        elif draft.label.period in TRANSCRIPT_PERIODS:
            draft.means(IGNORED)  # "Toán thi HK1" is one test
        elif f"{draft.key.removesuffix('tn')}tl" in keys:
            draft.means(IGNORED)  # beside TL (essay), TN is the multiple-choice part of a paper
        elif not draft.label.period:
            papers.append(draft)
    taught_subjects = {(draft.meaning, draft.label.language) for draft in taught}
    has_twins = any((draft.meaning, draft.label.language) in taught_subjects for draft in papers)
    if not (papers and (has_twins or any(_is_transcript(draft.label) for draft in taught))):
        return
    is_national = any(_NATIONAL.search(draft.whole_key) for draft in papers)
    spans_a_year = any(draft.label.grade or draft.label.period == "year" for draft in taught)
    has_term_averages = any(_is_term_average(draft.label) for draft in taught)
    if is_national or (spans_a_year and not has_term_averages):
        for draft in papers:
            draft.label = replace(draft.label, period="exam")
        for draft in taught:
            if draft.label.grade and not draft.label.period:
                draft.label = replace(draft.label, period="year")
    elif title.period in SITTINGS:
        ignore(draft for draft in taught if not draft.label.period)
    else:
        ignore(papers)  # in "Thi | TBM" the paper is the school's own, at the end of a term


def _settle_electives(drafts: list[Draft]) -> None:
    """Since 2025 a sheet may name a student's elective in one column, and mark it in the next."""
    for name, score in pairwise(drafts):
        is_free = name.meaning == score.meaning == IGNORED and score.index == name.index + 1
        is_score = not score.path or re.search("diem|tuchon|tc|score", score.whole_key)
        if is_free and is_score and name.mostly(values.subject) and score.mostly(values.is_mark):
            name.means("elective")
            score.means("elective_score")


def _period_above(draft: Draft) -> str | None:
    return read_path(draft.path[:-1], shared=False).period


def _is_transcript(label: Label) -> bool:
    return bool(label.period in TRANSCRIPT_PERIODS or label.grade or label.averaged)


def _is_term_average(label: Label) -> bool:
    return label.averaged and not label.grade and label.period != "year"


def _settle_subject_book(drafts: list[Draft], subjectless: list[Draft], one_subject: bool) -> None:
    """A teacher's book of one subject. Its averages are used, or failing those its tests."""
    is_book = one_subject or any(
        draft.label.of_subject or draft.meaning in COMPONENTS for draft in drafts
    )
    averages, plain = [], []
    for draft in subjectless:
        is_a_period = draft.label.period and not draft.label.sat and draft.key != "nam"
        if draft.label.averaged or is_a_period:
            averages.append(draft)
        elif not draft.key.isdigit() and draft.mostly(values.is_mark, 0.5):
            plain.append(draft)
    if not averages and one_subject and len(plain) == 1:
        averages = plain  # a lone "Điểm"
    ignore(subjectless)
    for draft in averages:
        draft.means("subject_mark" if is_book else "average")
    _settle_tests(drafts)
    if is_book:
        for draft in drafts:
            if draft.meaning in SUMMARY_MEANINGS:  # here these are about this subject alone
                draft.means("subject_mark" if draft.meaning == "average" else IGNORED)


def _settle_tests(drafts: list[Draft]) -> None:
    """Tests are not needed beside term averages, nor a test's part alone or beside its whole."""
    for draft in drafts:
        is_term_average = draft.meaning == "subject_mark" and draft.label.period != "year"
        if is_term_average and draft.mostly(values.is_mark, 0.3):
            ignore(test for test in drafts if test.meaning in COMPONENTS)
            return
    for meaning in COMPONENTS:
        tests = [draft for draft in drafts if draft.meaning == meaning]
        parts = [draft for draft in tests if draft.key.endswith(words.PARTS_OF_A_TEST)]
        if len(parts) == 1 or parts != tests:
            ignore(parts)


def _drop_ticks(subjects: list[Draft]) -> None:
    """A list of who registered for which paper has a 1 under each."""
    ticks = 0
    for cell in chain.from_iterable(draft.sample for draft in subjects):
        if cell in (1, "1"):
            ticks += 1
        elif cell not in (0, "0") and values.is_mark(cell):
            return
    if ticks >= _FEWEST_TICKS:
        ignore(subjects)


def _keep_first_details(drafts: list[Draft]) -> None:
    """Of two columns for one detail, the first that has anything in it."""
    unseen = set(_SINGLE_DETAILS)
    details = [draft for draft in drafts if draft.meaning in _SINGLE_DETAILS]
    for draft in sorted(details, key=lambda draft: not draft.filled()):
        if draft.meaning in unseen:
            unseen.remove(draft.meaning)
        else:
            draft.means(IGNORED)


def _columns(drafts: list[Draft], plain: Sequence[PlainColumn]) -> Iterable[GradeColumn]:
    keys = []
    for draft, column in zip(drafts, plain, strict=True):
        key = column.key.partition("#")[0]
        # "Họ" and chemistry's "HO" would share a key, and so what a person said of either.
        keys.append("họ" if key == "ho" and draft.meaning in words.NAMES else key)
    for draft, column, key in zip(drafts, plain, numbered(keys), strict=True):
        has_a_period = draft.meaning in MARK_MEANINGS or draft.meaning in SUMMARY_MEANINGS
        label = draft.label if has_a_period else Label(draft.meaning)
        when = label.grade, label.period, label.sitting
        yield GradeColumn(column.index, column.header, key, label.meaning, *when, label.language)


def starts_with_surname(cell: Cell) -> bool:
    return _is_words(cell) and header_key(str(cell).split()[0]) in SURNAMES


def _is_words(cell: Cell) -> bool:
    return isinstance(cell, str) and header_key(cell).isalpha()


def _is_class(cell: Cell) -> bool:
    return isinstance(cell, str) and bool(
        re.fullmatch(r"1[012] ?[^\W\d].{0,12}|1[012]/\d\d?", values.class_in(cell))
    )


def _is_grade_alone(cell: Cell) -> bool:
    return values.class_in(cell) in ("10", "11", "12")


def _names_a_grade(cell: Cell) -> bool:
    return bool(re.search(r"1[012]|^[1-9]$", cells.text(cell)))


def _is_year(cell: Cell) -> bool:
    text = cells.text(cell)
    return len(text) == 4 and text.isdecimal()


def _is_date(cell: Cell) -> bool:
    return isinstance(cell, date) or bool(
        re.match(
            r"\d\d?[/.-]\d\d?[/.-]\d\d|\d{4}-\d\d-\d\d",
            cells.text(cell),
        )
    )


def _is_long_code(cell: Cell) -> bool:
    return bool(re.fullmatch(r"[A-Za-z]{0,4}\d{5,12}", cells.text(cell)))

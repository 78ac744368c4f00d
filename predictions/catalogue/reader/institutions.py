"""Tables of institutions, their trades and their fees.

A row is about an institution, or about one of its programmes.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from urllib.parse import urlsplit

from predictions.catalogue.directory import Directory
from predictions.catalogue.identity import key_of, level_of
from predictions.catalogue.places import province_of
from predictions.catalogue.reader.context import TableContext, context_of, text_of, year_of
from predictions.catalogue.reader.findings import Findings, Place, RowProblem
from predictions.catalogue.reader.title_words import admission_year
from predictions.catalogue.reader.vocabulary import COLUMNS, COMMON_COLUMNS
from predictions.catalogue.snapshot import Catalogue
from predictions.catalogue.spelling import spelled_out, words
from predictions.catalogue.types import (
    HIGHEST_FEE,
    Cutoff,
    Fee,
    InstitutionCorrection,
    Programme,
    University,
)
from students.core.messages import InputError, gettext_noop, locating
from students.tables import cells
from students.tables.grids import Cell, File, read_grids
from students.tables.headers import BRACKETS
from students.tables.sections import find_tables, naming_formulas
from students.tables.table import Table
from students.tables.vocabulary import COMMON_NAMES, Vocabulary

NOT_A_FEE = gettext_noop(
    "“%(value)s” is not a year's fee. Write it in million đồng, such as 25 or 18,5."
)
NOT_YEARLY = gettext_noop("“%(value)s” is not a fee for one year. Work out the yearly fee first.")
FEES_REVERSED = gettext_noop("The highest fee is below the lowest.")
NO_SUCH_PROVINCE = gettext_noop("“%(value)s” is not a province.")
NO_SUCH_OWNERSHIP = gettext_noop(
    "“%(value)s” is not one of Công lập, Tư thục, Nước ngoài, Quân đội and Công an."
)
NOT_A_WEBSITE = gettext_noop("“%(value)s” is not a web address.")
UNKNOWN_CODE = gettext_noop(
    "No institution has the code “%(value)s”. To add one, give its name too."
)
UNKNOWN_PROGRAMME = gettext_noop(
    "“%(value)s” is not exactly one of this university's programmes. Check its code."
)

OWNERSHIP_WORDS = {
    "public": r"cong lap|cong|public",
    "private": r"tu thuc|dan lap|ngoai cong lap|tu|private",
    "foreign": r"nuoc ngoai|foreign",
    "military": r"quan doi|military",
    "police": r"cong an|police",
}
OTHER_PERIODS = re.compile(r"\b(?:thang|ky|ki|hk\d?|tin chi|tc|khoa|month|semester|credit|usd)\b")
UNITS = re.compile(r"triệu|trieu|đồng|dong|vnđ|vnd|million|/ ?(?:năm|nam|year)(?: học)?|tr\b|đ\b")
MILLION = 1_000_000


class InstitutionVocabulary(Vocabulary):
    names = {
        **COMMON_NAMES,
        "university_name": gettext_noop("University"),
        "university_code": gettext_noop("University code"),
        "province": gettext_noop("Province"),
        "ownership": gettext_noop("Public or private"),
        "level": gettext_noop("Level of study"),
        "website": gettext_noop("Website"),
        "programme_name": gettext_noop("Programme"),
        "programme_code": gettext_noop("Programme code"),
        "fee": gettext_noop("Fee, million a year"),
        "fee_high": gettext_noop("Highest fee, if it is a range"),
        "year": gettext_noop("Year"),
        "source": gettext_noop("Source"),
    }
    spellings = {
        **COMMON_COLUMNS,
        "year": [*COMMON_COLUMNS["year"], "Năm học"],
        "programme_name": COLUMNS["programme_name"],
        "programme_code": COLUMNS["programme_code"],
        "level": COLUMNS["level"],
        "ownership": ["Loại hình", "Loại trường", "Công lập/tư thục", "Sở hữu"],
        "website": ["Trang web", "Web"],
        "fee": [
            "Học phí",
            "Học phí từ",
            "Mức học phí",
            "Học phí dự kiến",
            "Học phí/năm",
            "tuition",
        ],
        "fee_high": ["Học phí đến", "Học phí cao nhất"],
    }
    naming = ("university_name", "university_code", "programme_name", "programme_code")
    notes = re.compile(
        rf"{BRACKETS.pattern}|(?:năm học |năm )?20\d\d(?: ?[-–] ?(?:20)?\d\d)?", re.IGNORECASE
    )

    def missing(self, table: Table) -> list[str]:
        if table.index.keys() & {"fee", "ownership", "website", "province", "level"}:
            return []
        return ["Học phí"]


VOCABULARY = InstitutionVocabulary()


@dataclass
class InstitutionFindings(Findings):
    """Its cut-offs are the trades that colleges are newly said to teach."""

    corrections: list[InstitutionCorrection] = field(default_factory=list)


def read(
    files: Sequence[File], answers: TableContext, catalogue: Catalogue, mapping: Mapping[str, str]
) -> InstitutionFindings:
    found = InstitutionFindings()
    for name, content in files:
        with locating(name):
            grids = read_grids(content)
            with naming_formulas(grids):
                tables = find_tables(grids, VOCABULARY, mapping)
            found.note(name, tables.notices)
            for stack in tables.stacks:
                context = context_of(stack[0], name, answers, catalogue.names)
                for table in stack:
                    read_table(table, name, context, catalogue, found)
    if found.skipped and not found.corrections:
        first = found.skipped[0]
        raise InputError(
            gettext_noop("No row can be used. Row %(row)s: %(what)s"),
            row=first.place.row,
            what=first.what,
        )
    return found


def read_table(
    table: Table, file: str, context: TableContext, catalogue: Catalogue, found: InstitutionFindings
) -> None:
    table.check_commas()
    found.note(file, table.unused(table.index.values()))
    for index in table.indexes("fee", "fee_high"):
        check_yearly(table.headers[index])
    if "fee" in table.index:
        context = replace(
            context, year=admission_year(table.headers[table.index["fee"]]) or context.year
        )
    above: dict[str, Cell] = {}
    for number, row in table.rows.items():
        record = table.record(row)
        # A merged cell names the institution on its first row only.
        if text_of(record.get("university_code", "")) or text_of(record.get("university_name", "")):
            above = {
                key: record.get(key, "")
                for key in ("university_code", "university_name", "level", "year")
            }
        elif text_of(record.get("programme_code", "")) or text_of(record.get("programme_name", "")):
            record |= {key: cell for key, cell in above.items() if not text_of(record.get(key, ""))}
        try:
            read_row(record, context, catalogue, found)
        except InputError as error:
            found.skipped.append(RowProblem(Place(file, table.grid.name, number), error.message))


def read_row(
    record: Mapping[str, Cell],
    context: TableContext,
    catalogue: Catalogue,
    found: InstitutionFindings,
) -> None:
    text = {meaning: text_of(record.get(meaning, "")) for meaning in VOCABULARY.names}
    university = university_of(text, context, catalogue.names)
    known = catalogue.universities.get(university.code)
    level = known.level if known else level_of("", text["level"], university.name)
    code, name = cells.code(record.get("programme_code", ""))[:60], text["programme_name"]
    fee = fee_in(record, context, own=bool(code or name))
    institution = InstitutionCorrection(
        university.code,
        university.name,
        province=province_in(text["province"]) or ("" if known else university.province),
        ownership=ownership_in(text["ownership"]),
        level="" if known else level,
        website=website_in(text["website"]),
    )
    if not (code or name):
        found.corrections.append(institution._replace(fee=fee))
        return
    if programme := programme_among(catalogue.by_university.get(university.code, ()), code, name):
        key = programme.key
    elif name and (level := level_of(code, text["level"], level)) != "university":
        trade = Cutoff(
            year=catalogue.exam_year - 1,  # the latest that this year's students can see
            university_code=university.code,
            university_name=university.name,
            province=university.province,
            programme_code=code,
            programme_name=name,
            level=level,
            method="transcript",
            combinations=(),
            score=None,
            scale=None,
            doubled=(),
            note="",
            source=text["source"] or context.source,
        )
        found.cutoffs.append(trade)
        key = key_of(trade)
    else:
        raise InputError(UNKNOWN_PROGRAMME, value=f"{code} {name}".strip())
    found.corrections.append(institution)
    if fee:
        found.corrections.append(
            InstitutionCorrection(university.code, university.name, programme_key=key, fee=fee)
        )


def university_of(
    text: Mapping[str, str], context: TableContext, directory: Directory
) -> University:
    code, name = text["university_code"], text["university_name"]
    university = directory.identify(
        code, name or ("" if code else context.university), text["province"]
    )
    if not university.name:
        raise InputError(UNKNOWN_CODE, value=university.code)
    if clash := directory.clash(university):
        raise InputError(clash)
    # A known name with the file's own code is the known institution, unless its province differs.
    namesake = directory.named(university.name)
    if (
        university.code not in directory.known
        and namesake
        and university.province in ("", namesake.province)
    ):
        return namesake
    return university


def programme_among(programmes: Sequence[Programme], code: str, name: str) -> Programme | None:
    coded = [
        programme for programme in programmes if code and programme.code.upper() == code.upper()
    ]
    named = [
        programme for programme in programmes if spelled_out(programme.name) == spelled_out(name)
    ]
    fitting = (
        [programme for programme in coded if programme in named] or coded or ([] if code else named)
    )
    fitting = [programme for programme in fitting if not programme.maybe_closed] or fitting
    return fitting[0] if len(fitting) == 1 else None


def fee_in(record: Mapping[str, Cell], context: TableContext, own: bool) -> Fee | None:
    amounts = amounts_in(record.get("fee", "")) + amounts_in(record.get("fee_high", ""))
    if not amounts:
        return None
    if amounts != sorted(amounts):
        raise InputError(FEES_REVERSED)
    is_undated = text_of(record.get("year", "")) == "?"
    year = None if is_undated else year_of(record.get("year", ""), context, ahead=1)
    return Fee(
        amounts[0], amounts[-1], year, text_of(record.get("source", "")) or context.source, own
    )


def amounts_in(cell: Cell) -> list[float]:
    """In millions, from "25", "18,5 triệu/năm", "25.000.000" or the range "20 - 25"."""
    text = text_of(cell)
    if not text:
        return []
    check_yearly(text)
    bare = UNITS.sub("", text.lower()).removeprefix("từ").replace(" ", "")
    amounts = []
    for part in re.split(r"[-–]|đến", bare, maxsplit=1):
        if re.fullmatch(r"\d{1,3}(?:[.,]\d{3}){2,}", part):
            part = re.sub(r"\D", "", part)
        # Three decimals are thousands: "470.000" is a price per credit, not 470 million.
        if not re.fullmatch(r"\d+(?:[.,](?:\d\d?|\d{4,}))?", part):
            raise InputError(NOT_A_FEE, value=cells.excerpt(cell))
        amount = float(part.replace(",", "."))
        millions = amount / MILLION if amount >= MILLION else amount
        if millions > HIGHEST_FEE:
            raise InputError(NOT_A_FEE, value=cells.excerpt(cell))
        amounts.append(round(millions, 2))
    return amounts


def check_yearly(text: str) -> None:
    if OTHER_PERIODS.search(words(text)):
        raise InputError(NOT_YEARLY, value=cells.excerpt(text))


def province_in(text: str) -> str:
    if text and not province_of(text):
        raise InputError(NO_SUCH_PROVINCE, value=cells.excerpt(text))
    return province_of(text)


def ownership_in(text: str) -> str:
    if not text:
        return ""
    for ownership, pattern in OWNERSHIP_WORDS.items():
        if re.fullmatch(rf"(?:truong )?(?:{pattern})(?: tu chu)?", words(text)):
            return ownership
    raise InputError(NO_SUCH_OWNERSHIP, value=cells.excerpt(text))


def website_in(text: str) -> str:
    """Always http or https, since it becomes a link."""
    if not text:
        return ""
    address = text if re.match(r"https?://", text, re.IGNORECASE) else f"https://{text}"
    try:
        host = urlsplit(address).netloc
    except ValueError:
        host = ""
    if " " in address or not re.fullmatch(r"[\w-]+(?:\.[\w-]+)+", host):
        raise InputError(NOT_A_WEBSITE, value=cells.excerpt(text))
    return address

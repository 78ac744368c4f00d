"""A report in Word, which the school can edit.

It is laid out as Vietnamese offices expect: A4, Times New Roman, and the school beside the national
motto.
"""

from collections.abc import Sequence
from io import BytesIO
from typing import Any

import docx
from django.utils.translation import gettext as _
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Mm, Pt, RGBColor

from predictions.reports.document import Document, Heading, Lead, Paragraph, Signatures, Table
from students.tables.writing import xml_text

TEXT_WIDTH = 165  # mm
# Each style's size in points, whether it is bold, and its alignment.
STYLES = {
    "Normal": (13, False, WD_ALIGN_PARAGRAPH.LEFT),
    "Heading 1": (13, True, WD_ALIGN_PARAGRAPH.LEFT),
    "Heading 2": (12, True, WD_ALIGN_PARAGRAPH.LEFT),
    "Footer": (9, False, WD_ALIGN_PARAGRAPH.LEFT),
    "Report title": (14, True, WD_ALIGN_PARAGRAPH.CENTER),
    "Centred": (11.5, True, WD_ALIGN_PARAGRAPH.CENTER),
    "Note": (11, False, WD_ALIGN_PARAGRAPH.LEFT),
    "Column header": (11, True, WD_ALIGN_PARAGRAPH.CENTER),
    "Row name": (11, False, WD_ALIGN_PARAGRAPH.LEFT),
    "Figure": (11, False, WD_ALIGN_PARAGRAPH.RIGHT),
}
TABLE_STYLES = ("Column header", "Row name", "Figure")


def as_word(document: Document) -> bytes:
    file = _blank_file(document)
    motto = _("SOCIALIST REPUBLIC OF VIETNAM\nIndependence - Freedom - Happiness")
    _side_by_side(file, [document.school.name.upper(), motto], [65, 100])
    file.add_paragraph(f"\n{document.kind.upper()}\n{document.title}", "Report title")
    file.add_paragraph(xml_text(document.subtitle), "Note")
    for block in document.blocks:
        match block:
            case Heading():
                file.add_heading(xml_text(block.text), 2 if block.minor else 1)
            case Lead():
                file.add_paragraph().add_run(xml_text(block.text)).bold = True
            case Paragraph():
                file.add_paragraph(xml_text(block.text), "Note" if block.is_note else None)
            case Table():
                _table(file, block)
            case Signatures():
                widths = [TEXT_WIDTH / len(block.signers)] * len(block.signers)
                file.add_paragraph()
                _side_by_side(file, [f"{signer}\n\n\n" for signer in block.signers], widths)
            case _:
                raise NotImplementedError(block)
    stream = BytesIO()
    file.save(stream)
    return stream.getvalue()


def _blank_file(document: Document) -> Any:
    file = docx.Document()
    file.core_properties.title, file.core_properties.author = document.kind, "Sĩ Tử"
    file.core_properties.comments = ""
    page = file.sections[0]
    page.page_width, page.page_height = Mm(210), Mm(297)
    page.left_margin, page.right_margin = Mm(30), Mm(15)
    page.top_margin = page.bottom_margin = Mm(20)
    page.footer.paragraphs[0].text = document.footer
    styles: Any = file.styles
    for name, (size, bold, alignment) in STYLES.items():
        style = styles[name] if name in styles else styles.add_style(name, styles["Normal"].type)
        # A heading's theme font would win over the one that is named here.
        for fonts in style.element.findall(f".//{qn('w:rFonts')}"):
            fonts.getparent().remove(fonts)
        style.font.name, style.font.size, style.font.bold = "Times New Roman", Pt(size), bold
        style.font.color.rgb = RGBColor(0, 0, 0)
        spacing = style.paragraph_format
        spacing.alignment, spacing.line_spacing = alignment, 1
        spacing.space_after = Pt(1 if name in TABLE_STYLES else 4)
        spacing.space_before = Pt(12) if name.startswith("Heading") else spacing.space_after
    return file


def _side_by_side(file: Any, texts: Sequence[str], widths: Sequence[float]) -> None:
    table = _empty_table(file, widths)
    for cell, text in zip(table.add_row().cells, texts, strict=True):
        cell.text = xml_text(text)
        cell.paragraphs[0].style = "Centred"


def _table(file: Any, content: Table) -> None:
    unit = TEXT_WIDTH / sum(column.width for column in content.columns)
    table = _empty_table(file, [unit * column.width for column in content.columns])
    table.style = "Table Grid"
    header, name, figure = (file.styles[style].style_id for style in TABLE_STYLES)
    first = _row(table, [column.header for column in content.columns], header, header)
    first._tr.get_or_add_trPr().append(OxmlElement("w:tblHeader"))  # repeats on each page
    for cells in content.rows:
        _row(table, [str(cell) for cell in cells], name, figure)


def _empty_table(file: Any, widths: Sequence[float]) -> Any:
    table = file.add_table(0, len(widths))
    table.autofit = False
    for column, width in zip(table.columns, widths, strict=True):
        column.width = Mm(width)
    return table


def _row(table: Any, texts: Sequence[str], first_style: str, other_style: str) -> Any:
    row = table.add_row()
    for number, (cell, text) in enumerate(zip(row.cells, texts, strict=True)):
        paragraph = cell.paragraphs[0]
        paragraph.add_run(xml_text(text))
        # By id, since setting it by name searches all the styles for each cell.
        paragraph._p.style = other_style if number else first_style
    return row

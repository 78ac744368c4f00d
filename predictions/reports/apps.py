from django.apps import AppConfig

# The kinds of file, and their classes in `exporters.py`.
FILES = {
    "sheets": "Sheets",
    "pictures": "Pictures",
    "records": "Records",
    "report_word": "WordReport",
    "report_excel": "ExcelReport",
    "report_pdf": "PdfReport",
}


class ReportsConfig(AppConfig):
    name = "predictions.reports"

    def ready(self) -> None:
        from students.core.exports import exporters
        from students.uploads import importers

        for kind, exporter in FILES.items():
            exporters.register(kind, f"{self.name}.exporters.{exporter}")
        importers.register("province", "predictions.reports.importer.ProvinceImporter")

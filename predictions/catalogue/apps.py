from django.apps import AppConfig

IMPORT = "cutoffs"
IMPORT_INSTITUTIONS = "institutions"


class CatalogueConfig(AppConfig):
    name = "predictions.catalogue"

    def ready(self) -> None:
        from students.core.exports import exporters
        from students.uploads import importers

        exporters.register("cutoffs", f"{self.name}.exporters.Cutoffs")
        exporters.register("institutions", f"{self.name}.exporters.Institutions")
        importers.register(IMPORT, f"{self.name}.importer.CutoffImporter")
        importers.register(
            IMPORT_INSTITUTIONS, f"{self.name}.institution_importer.InstitutionImporter"
        )

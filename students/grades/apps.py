from django.apps import AppConfig


class GradesConfig(AppConfig):
    name = "students.grades"
    label = "importing"  # stored tables, migrations and backups go by it

    def ready(self) -> None:
        from students.core.exports import exporters
        from students.uploads import importers

        importers.register("marks", "students.grades.importer.MarksImporter")
        exporters.register("marked_copy", "students.grades.exporters.MarkedCopy")

from django.apps import AppConfig

from students.core.messages import gettext_noop

JOB = "enrolment"
EXPORT = "enrolment"
UPLOAD = "admitted"


class EnrolmentConfig(AppConfig):
    name = "predictions.enrolment"

    def ready(self) -> None:
        from students.core.exports import exporters
        from students.core.jobs import runner
        from students.uploads import importers

        runner.register(
            JOB, "predictions.enrolment.tasks.train", gettext_noop("Enrolment forecast")
        )
        exporters.register(EXPORT, "predictions.enrolment.export.ForecastWorkbook")
        importers.register(UPLOAD, "predictions.enrolment.importer.AdmittedImporter")

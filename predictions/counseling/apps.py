from django.apps import AppConfig

from students.core.messages import gettext_noop


class CounselingConfig(AppConfig):
    name = "predictions.counseling"

    def ready(self) -> None:
        from predictions.counseling import summaries
        from predictions.scores.apps import RETRAIN
        from predictions.situation import refresh_queue
        from students.core.exports import exporters
        from students.core.jobs import runner
        from students.grades import relations
        from students.signals import changed
        from students.uploads import importers

        relations.register_derived(self.get_model("Summary"))
        relations.register_derived(self.get_model("MockResult"))
        importers.register("details", "predictions.counseling.details.importer.DetailsImporter")
        exporters.register("roster", f"{self.name}.exporters.RosterList")
        exporters.register("details", f"{self.name}.exporters.DetailsList")
        exporters.register("checklist", f"{self.name}.exporters.AdmissionChecklist")
        title = gettext_noop("Classifying students")
        runner.register(
            refresh_queue.REFRESH, "predictions.counseling.tasks.refresh", title, after=RETRAIN
        )
        changed.connect(refresh_queue.on_change)
        changed.connect(summaries.forget_forecasts_of_those_opted_out)

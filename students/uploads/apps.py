from django.apps import AppConfig

from students.core.messages import gettext_noop


class UploadsConfig(AppConfig):
    name = "students.uploads"

    def ready(self) -> None:
        from students.core.exports import exporters
        from students.core.jobs import queue, runner
        from students.uploads import flow

        runner.register(
            flow.JOB, "students.uploads.flow.run_step", title=gettext_noop("Uploaded files")
        )
        exporters.register("whole_preview", "students.uploads.exporters.WholePreview")
        queue.swept.connect(flow.drop_old_drafts)

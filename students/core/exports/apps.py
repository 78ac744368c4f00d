from django.apps import AppConfig

from students.core.messages import gettext_noop


class ExportsConfig(AppConfig):
    name = "students.core.exports"

    def ready(self) -> None:
        from students.core.exports import flow
        from students.core.jobs import queue, runner
        from students.signals import changed, withdrawn

        runner.register(flow.JOB, f"{flow.__name__}.make", gettext_noop("Files to download"))
        queue.swept.connect(flow.drop_old)
        changed.connect(flow.mark_outdated)
        withdrawn.connect(flow.withdraw_forbidden)

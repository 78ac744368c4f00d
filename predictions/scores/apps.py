from typing import Any

from django.apps import AppConfig
from django.conf import settings

from students.messages import gettext_noop

RETRAIN = settings.RETRAIN_JOB
COMPARE = "compare_methods"
QUIET_SECONDS = 3  # a burst of edits makes one run


class ScoresConfig(AppConfig):
    name = "predictions.scores"

    def ready(self) -> None:
        from students.jobs import runner
        from students.signals import marks_changed
        from students.uploads import importers

        runner.register(RETRAIN, "predictions.scores.retraining.retrain", gettext_noop("Retraining"))
        runner.register(COMPARE, "predictions.scores.training.compare_methods", gettext_noop("Compare methods"))
        importers.register("national", "predictions.scores.national_import.NationalImporter")
        marks_changed.connect(queue_retraining)


def queue_retraining(sender: object = None, *, school: Any, **_: Any) -> None:
    from students.jobs import queue

    queue.enqueue(school, RETRAIN, delay=QUIET_SECONDS)

"""The entry point of `manage.py` and of the installed `situ` command."""

import atexit
import gc
import io
import os
import sys

from django.core.management import execute_from_command_line

from config.data_folder import use_demo_folder


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
    _collect_garbage_less()
    if sys.argv[1:2] == ["demo"]:
        use_demo_folder()
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # A Windows console or pipe would otherwise choke on Vietnamese names.
            stream.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n")
    try:
        execute_from_command_line()
    except KeyboardInterrupt:
        sys.exit(130)


def _collect_garbage_less() -> None:
    """Modules, rows and marks mostly live to the end. Searching them for garbage took a fifth of a retraining."""
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)

"""The entry point of `manage.py` and of the installed `situ` command."""

import io
import os
import sys

from django.core.management import execute_from_command_line

from config.data_folder import use_demo_folder
from config.garbage import collect_garbage_less


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
    collect_garbage_less()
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

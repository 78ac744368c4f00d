"""The map in docs/architecture.md leads only to files that exist."""

import re
from pathlib import Path

ROOT = Path(__file__).parent.parent
PATH = re.compile(r"`([\w.][\w./]*(?:/|\.(?:py|csv|json|html|css|js|svg|po|toml|yaml)))`")
# What the page says of every room, and of no one folder.
CONVENTIONS = {
    "forms.py",
    "importer.py",
    "management/commands/",
    "models.py",
    "routes.py",
    "tasks.py",
    "urls.py",
    "views.py",
    "views/",
}


def missing_files(page):
    """A name is relative to the folder in its heading, or else to the root."""
    folder, missing = None, []
    for line in page.splitlines():
        names = PATH.findall(line)
        if line.startswith("#"):
            folder = ROOT / names[0] if names else None
        for name in names:
            is_near = (folder / name).exists() if folder else name in CONVENTIONS
            if not is_near and not (ROOT / name).exists():
                missing.append(name)
    return missing


def test_every_file_that_the_page_names_exists():
    assert missing_files((ROOT / "docs/architecture.md").read_text(encoding="utf-8")) == []


def test_a_file_of_another_room_is_missed():
    page = "### Settings: `config/`\n| `settings.py`, `start.py`, `curriculum.py`, `models.py` |"
    assert missing_files(page) == ["curriculum.py", "models.py"]

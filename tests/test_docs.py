import re
from pathlib import Path

import pytest
from django.core.management import get_commands

from recex.cli import USAGE

ROOT = Path(__file__).parent.parent


@pytest.mark.no_database
@pytest.mark.parametrize("page", [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")], ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []


def variables(file):
    return {name.removesuffix("_FILE") for name in re.findall(r"RECEX_[A-Z_]*[A-Z]\b", (ROOT / file).read_text())}


@pytest.mark.no_database
def test_every_variable_is_in_the_manual_and_reaches_the_containers():
    read, composes_own = variables("recex/settings.py"), {"RECEX_BIND", "RECEX_PORT"}
    assert variables("docs/settings.md") == read | composes_own
    assert variables("docker-compose.yml") == read - {"RECEX_HOME", "RECEX_DEBUG"} | composes_own


@pytest.mark.no_database
def test_every_command_is_in_the_usage_and_the_manual():
    ours = ("recex", "similarity", "profiles", "evaluation")
    commands = {name.replace("_", "-") for name, app in get_commands().items() if app.startswith(ours)}
    listed = set(re.findall(r"^  (\S+)", USAGE, re.M))
    assert commands <= listed
    assert set(re.findall(r"`recex ([a-z-]+)", (ROOT / "docs/using.md").read_text())) == listed

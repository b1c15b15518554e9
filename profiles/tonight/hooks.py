"""What this app registers once Django has loaded."""

from profiles.tonight import services
from profiles.tonight.portability import dump_tonight, load_tonight
from recex.accounts.portability import Section, sections
from recex.jobs import registry

registry.pruners.append(services.prune_skips)
sections["tonight"] = Section(dump_tonight, load_tonight)

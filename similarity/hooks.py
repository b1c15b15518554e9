"""What this app registers once Django has loaded."""

from recex.catalog.management.base import REBUILD_JOB
from recex.jobs import registry
from recex.server import health
from similarity import rebuild

registry.handlers[REBUILD_JOB] = rebuild.rebuild
registry.watchers.append(rebuild.Watcher())
health.checks.append(rebuild.health)

"""What this app registers once Django has loaded."""

from recex.extensions import StaffLink, staff_links
from recex.guards import is_staff
from recex.jobs import registry
from recex.jobs.names import REBUILD_JOB
from recex.server import health
from similarity.space import embedding, rebuild

# A malformed RECEX_MODEL stops the start.
rebuild.site_settings()

registry.handlers[REBUILD_JOB] = rebuild.rebuild
registry.handlers[embedding.EMBED_JOB] = embedding.embed
registry.watchers.extend([rebuild.Watcher(), rebuild.MembersWatcher(), embedding.watch])
health.checks.append(rebuild.health)
staff_links.append(StaffLink("Status", "status", is_staff))

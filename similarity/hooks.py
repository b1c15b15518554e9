"""What this app registers once Django has loaded."""

from recex.extensions import StaffLink, staff_links
from recex.guards import is_staff
from recex.jobs import registry
from recex.jobs.names import REBUILD_JOB
from recex.server import health
from similarity.asking.warming import start_warming
from similarity.ranking.query import Query
from similarity.ranking.rank import rank
from similarity.space import embedding, rebuild, store, updating, watching

# A malformed RECEX_MODEL stops the start.
rebuild.site_settings()

registry.handlers[REBUILD_JOB] = rebuild.rebuild
registry.handlers[embedding.EMBED_JOB] = embedding.embed
registry.handlers[updating.UPDATE_JOB] = updating.update
registry.watchers.extend([watching.Watcher(), watching.MembersWatcher(), embedding.watch])
registry.web_starters.extend([store.follow, start_warming])
store.rehearsals.append(lambda space: rank(space, Query(tuple(space.keys[:1].tolist())), 24))
health.checks.append(rebuild.health)
staff_links.append(StaffLink("Status", "status", is_staff))

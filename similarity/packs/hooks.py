"""What this app registers once Django has loaded."""

from recex.extensions import StaffLink, home_panels, staff_links
from recex.guards import runs_studies
from similarity import rebuild
from similarity.packs import making, views

rebuild.additions.append(making.pack_arrays)
home_panels.append(views.panel)
staff_links.append(StaffLink("Packs", "packs", runs_studies))

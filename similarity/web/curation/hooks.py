"""What this app registers once Django has loaded."""

from recex.catalog.queries import PARTS_OF_A_FILM
from recex.extensions import StaffLink, film_footers, staff_links
from recex.guards import is_editor
from similarity.space import rebuild
from similarity.web.curation.models import Verdict
from similarity.web.curation.reason_arrays import read_reason_arrays
from similarity.web.curation.views import panel

rebuild.readings.append(read_reason_arrays)
film_footers.append(panel)
# Having been reviewed is no reason to keep a film when its import is undone.
PARTS_OF_A_FILM.append(Verdict)
staff_links += [
    StaffLink("Duplicates", "duplicates", is_editor),
    StaffLink("Unlinked", "unlinked", is_editor),
    StaffLink("Lists", "themed-lists", is_editor),
    StaffLink("Review", "review-links", is_editor),
]

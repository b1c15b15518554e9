"""What this app registers once Django has loaded."""

from recex.extensions import StaffLink, staff_links
from recex.guards import is_staff

staff_links.append(StaffLink("Embeds", "embeds", is_staff))

"""What this app registers once Django has loaded."""

from recex.accounts import resets
from recex.extensions import StaffLink, staff_links
from recex.jobs import registry

registry.handlers[resets.MAIL_JOB] = resets.mail_link
staff_links.append(StaffLink("Members", "members", lambda user: user.is_superuser))

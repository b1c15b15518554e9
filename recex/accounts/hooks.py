"""What this app registers once Django has loaded."""

from django.contrib.sessions.backends.db import SessionStore

from recex.accounts import resets
from recex.extensions import StaffLink, staff_links
from recex.guards import is_admin
from recex.jobs import registry

registry.handlers[resets.MAIL_JOB] = resets.mail_link
registry.pruners.append(SessionStore.clear_expired)
staff_links.append(StaffLink("Members", "members", is_admin))

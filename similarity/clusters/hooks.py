"""What this app registers once Django has loaded."""

from recex.extensions import StaffLink, staff_links

staff_links.append(StaffLink("Clusters", "cluster-studies", lambda user: user.has_perm("accounts.run_studies")))

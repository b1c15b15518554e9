"""A member's history from another site, into a profile."""

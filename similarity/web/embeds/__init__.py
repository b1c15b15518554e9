"""“More like this” on other sites: the framed list, and the staff's pages that make its tag."""

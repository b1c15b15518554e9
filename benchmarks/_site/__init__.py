"""The site as the HTTP benchmark runs it: the product's own settings, and the pages that set the floor."""

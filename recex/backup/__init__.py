"""`recex backup` and `recex restore`."""

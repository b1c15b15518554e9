"""A quick deck of well-known films, by which a newcomer shows their taste."""

"""A member's home page: three picks for tonight, rows of further films, and the first steps of a newcomer."""

"""What differs between SQLite and PostgreSQL, behind functions that work on both."""

"""Django's SQLite backend, with a fair turn for each writer."""

"""All that a rater is shown. No system, output, database id or check may be told from any of it."""

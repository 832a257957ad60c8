"""Every aggregate: rows from the database, through `scoring`, to a report."""

"""Queries that several layers share: what counts, what can be reused, what a rater sees."""

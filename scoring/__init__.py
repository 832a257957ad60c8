"""Scores for machine translation, as a plain library."""

"""Scores that no rater here made: a metric's, or published ones."""

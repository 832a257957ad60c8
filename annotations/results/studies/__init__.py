"""Metrics, protocols and groups of raters, set against human scores."""

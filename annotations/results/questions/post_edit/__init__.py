"""The results of post-editing."""

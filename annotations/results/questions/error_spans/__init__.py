"""The results of marking errors."""

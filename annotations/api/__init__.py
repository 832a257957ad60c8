"""The REST API: check access, call workflow or reports, answer."""

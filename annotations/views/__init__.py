"""The pages: check access, call workflow or reports, render."""

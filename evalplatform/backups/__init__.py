"""A backup: a ZIP of `manifest.json` and one JSON Lines file a table, a row as a list on each line.

The manifest names the migration that the tables were at. Restoring builds those tables, fills them and
migrates on, so a change to the models needs no new format.
"""

"""The tables, charts and sentences that a stored report is shown as."""

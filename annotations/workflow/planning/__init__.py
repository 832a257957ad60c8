"""Which items a campaign wants, which of them are reused, and who does the rest."""

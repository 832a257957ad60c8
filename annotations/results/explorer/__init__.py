"""The judgements behind a campaign's numbers, filtered and in order."""

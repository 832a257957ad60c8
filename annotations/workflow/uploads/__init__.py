"""Uploads, from their bytes to stored test sets, outputs, judgements and scores."""

"""One module a file format: bytes to plain records and back."""

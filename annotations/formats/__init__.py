"""File formats: bytes to plain records and back, with no Django. `registry` lists the readers."""

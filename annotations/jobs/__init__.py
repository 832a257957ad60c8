"""Work for the workers: what is due, who holds it, and what became of it."""

"""Real processes and a real browser, for tests and benchmarks. Everything listens on loopback."""

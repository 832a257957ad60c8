"""How far the work has come: counts, time and pay."""

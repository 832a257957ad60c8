"""Tables, charts and marked texts, whatever they show."""

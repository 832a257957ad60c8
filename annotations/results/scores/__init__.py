"""A campaign's judgements, measured and scored as arrays. Reports, the explorer and exports share them."""

"""A campaign's judgements as files. `registry` lists them."""

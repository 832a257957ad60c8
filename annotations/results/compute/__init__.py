"""From a campaign's judgements, through `scoring`, to its stored report."""

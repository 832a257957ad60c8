"""Practice, the test and attention checks: known answers, and how raters fare on them."""

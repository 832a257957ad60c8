"""What each kind of question adds to the results."""

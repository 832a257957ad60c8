from django.dispatch import Signal

# Sent inside the transaction, with `campaign` and `rater`, when a rater becomes a participant.
rater_joined = Signal()

# Sent inside the transaction, with `campaign` and `rater_ids`, when raters have been given tasks.
work_dealt = Signal()

# The same, when unfinished work has been taken from them.
work_taken = Signal()

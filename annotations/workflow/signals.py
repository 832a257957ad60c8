from django.dispatch import Signal

# Sent with `campaign_id` once a write has been committed. It only says "there is work".
campaign_changed = Signal()

"""Projects, and the accounts and raters that belong to them."""

"""Every write, as a typed verb that pages, API and command line share."""

"""What pages and API both need: access, inputs, filters and downloads."""

"""One module a protocol: its body, its checks, its score."""

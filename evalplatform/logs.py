"""Plain log lines that give nobody a way in."""

import logging


class WithoutLinks(logging.Formatter):
    """Shows a request by its route, since the path itself may hold a rater's link or an invitation."""

    def format(self, record: logging.LogRecord) -> str:
        line = super().format(record)
        request = getattr(record, "request", None)
        path = getattr(request, "path", "/")
        if path == "/":
            return line
        match = getattr(request, "resolver_match", None)
        return line.replace(path, f"/{match.route}" if match else "(unknown path)")

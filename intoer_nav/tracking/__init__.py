"""From frames to a position on a route, and how far to trust it."""

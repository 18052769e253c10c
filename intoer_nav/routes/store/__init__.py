"""The route file."""

"""The ground, and what is in the walker's way, from depth alone."""

"""Camera poses from depth."""

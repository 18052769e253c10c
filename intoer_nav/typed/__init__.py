"""YAML and values as people type them."""

"""Offline route guidance for blind pedestrians."""

"""Fitting the tracker's observation model on real walks."""

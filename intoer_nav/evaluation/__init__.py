"""Measuring the system on a walk, and adapting a route from one."""

"""All the loaded routes, searched as one."""

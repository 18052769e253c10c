"""Finding from their pictures where routes share ground, so that they can be walked as one."""

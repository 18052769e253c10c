"""From pictures to descriptors, points and geometry."""

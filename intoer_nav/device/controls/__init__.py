"""What the wearer does: three keys, the spoken menu, and speaking a name."""

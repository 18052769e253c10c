"""What exists only to reproduce the two papers. The wearer's path never imports it."""

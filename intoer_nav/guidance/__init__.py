"""From positions to what is worth saying."""

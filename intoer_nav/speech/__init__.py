"""From words to sound, and how long they take."""

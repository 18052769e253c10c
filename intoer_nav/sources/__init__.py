"""Where frames come from: cameras, recordings, folders, video and a simulated world."""

"""`recording.record` makes a key from a paper, and `marker.mark` marks one answer against it."""

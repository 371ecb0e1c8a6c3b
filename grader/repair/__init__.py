"""`marker.mark` marks an answer, mending its slips and mistakes and charging each once."""

"""Turns each point of a paper into a verdict on a student's program."""

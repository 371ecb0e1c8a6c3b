"""Binds each result of the model answer to columns of the student's screen, and judges it."""

"""Finds which of a student's prompts and draws play the model answer's, and holds to that."""

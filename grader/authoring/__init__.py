"""Drafts a paper from a model answer, and proves a paper against its own answers."""

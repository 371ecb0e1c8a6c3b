"""Finds, checks and loads papers."""

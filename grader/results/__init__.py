"""Marking whatever was handed in, and the one owner of the folder that keeps the results."""

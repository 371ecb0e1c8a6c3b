"""Recognises Python 2, and converts it line for line."""

"""Mends for a program that parses, but crashes or does nothing."""

"""Mends for a program that Python cannot read."""

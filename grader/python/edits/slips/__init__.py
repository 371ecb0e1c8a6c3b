"""Slips that stop a program, and the ways of mending each with only the student's own code."""

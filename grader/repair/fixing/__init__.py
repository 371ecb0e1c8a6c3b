"""Finds the lines to change: the smallest edit that makes a wrong answer right."""

"""Puts a lost mark into classroom words, with its evidence."""

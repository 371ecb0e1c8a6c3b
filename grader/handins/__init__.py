"""Finds whose work lies under the paths given, and which file is which program."""

"""Reads text as an examiner does: its words, numbers, menus, boards and watched messages."""

"""Marks as spreadsheets: our own markbook, and the teacher's Moodle or Canvas sheet."""

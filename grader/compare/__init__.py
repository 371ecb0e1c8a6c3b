"""Compares a student's runs with the reference's. Nothing here runs, reads or prints."""

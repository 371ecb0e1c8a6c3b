"""Reads and writes a results folder's own files, in any release's format."""

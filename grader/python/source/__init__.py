"""Turns a file, whatever it holds, into Python 3 text or the reason why it cannot be run."""

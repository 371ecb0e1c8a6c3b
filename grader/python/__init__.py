"""All that knows Python's syntax. The modules at this level make code ready to run."""

"""Runs programs, contained, in processes or a web page. Nothing else starts a process."""

"""Runs programs in contained processes. Nothing else in the package starts a process."""

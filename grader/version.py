"""The release number, in a file of its own so that reading it imports nothing else."""

VERSION = "2.0.0"

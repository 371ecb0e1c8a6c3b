"""Facts about a program: its parts, its names, its literals and what it decides."""

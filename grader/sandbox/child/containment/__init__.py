"""What keeps a program to its own folder and within its limits."""

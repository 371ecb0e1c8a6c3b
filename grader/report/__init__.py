"""Results turned into text and files."""

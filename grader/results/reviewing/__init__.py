"""What waits for the teacher, what they decide, and how that changes the marks."""

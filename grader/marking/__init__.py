"""`recording.record` makes a key from a paper, and `question.mark_question` marks against it."""

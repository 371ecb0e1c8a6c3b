"""Reading a student's program, and facts about it that need no run."""

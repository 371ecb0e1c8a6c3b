"""An exam-practice autograder for console programs."""

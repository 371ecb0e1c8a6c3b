"""The one generator of tests: legal moves, a search guided by coverage, selection and mutation."""

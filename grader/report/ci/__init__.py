"""Results in the forms that CI services read, and the files that set those services up."""

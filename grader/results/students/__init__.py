"""Who is in a results folder, and each attempt that they handed in."""

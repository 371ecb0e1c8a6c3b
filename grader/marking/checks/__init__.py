"""One module for each kind of check that a point can make."""

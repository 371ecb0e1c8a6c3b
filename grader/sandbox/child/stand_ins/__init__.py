"""What a program is given in place of the real keyboard, clock, chance and library."""

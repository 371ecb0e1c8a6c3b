# The distance can be negative.
import random
a = random.randint(1, 4)
b = random.randint(1, 4)
grid = [["."] * 4 for i in range(4)]
for i in range(3):
    r = int(input("Row? "))
    c = int(input("Column? "))
    if r == a and c == b:
        print("You found the gold!")
        quit()
    grid[r - 1][c - 1] = "X"
    for line in grid:
        print(" ".join(line))
    print("Distance", (r - a) + (c - b))
print("Sorry, you lose")

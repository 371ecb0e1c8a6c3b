# Every row of the field is the same list.
import random
a = random.randint(1, 4)
b = random.randint(1, 4)
grid = [["."] * 4] * 4
won = False
for i in range(3):
    r = int(input("row: "))
    c = int(input("col: "))
    if r == a and c == b:
        won = True
        break
    grid[r - 1][c - 1] = "X"
    for line in grid:
        print(*line)
    print("Distance is", abs(r - a) + abs(c - b))
print("You found it" if won else "You lose")

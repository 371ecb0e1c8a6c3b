import random

gold_row = random.randint(1, 4)
gold_column = random.randint(1, 4)
field = [["." for column in range(4)] for row in range(4)]
digs = 0
found = False
while digs < 3 and not found:
    row = int(input("Row: "))
    column = int(input("Column: "))
    digs = digs + 1
    if row == gold_row and column == gold_column:
        found = True
    else:
        field[row - 1][column - 1] = "X"
        for squares in field:
            print(" ".join(squares))
        print("Distance to the gold:", abs(row - gold_row) + abs(column - gold_column))
if found:
    print("You found the gold")
else:
    print("You lose")

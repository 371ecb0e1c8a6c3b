from random import randint

def show(grid):
    print("  1 2 3 4")
    for i in range(4):
        print(i + 1, *grid[i])

def main():
    grid = [["."] * 4 for i in range(4)]
    y = randint(0, 3)
    x = randint(0, 3)
    tries = 3
    while tries > 0:
        row = int(input("Enter row 1-4: ")) - 1
        col = int(input("Enter column 1-4: ")) - 1
        away = abs(row - y) + abs(col - x)
        if away == 0:
            print("Found the gold, well done")
            return
        grid[row][col] = "X"
        show(grid)
        print("Distance:", away)
        tries -= 1
    print("You lose!")

main()

import random

class Grid:
    LINES = ([[(x, y) for x in (1, 2, 3)] for y in (1, 2, 3)]
             + [[(x, y) for y in (1, 2, 3)] for x in (1, 2, 3)]
             + [[(1, 1), (2, 2), (3, 3)], [(3, 1), (2, 2), (1, 3)]])
    def __init__(self):
        self.cells = {(x, y): " " for x in (1, 2, 3) for y in (1, 2, 3)}
    def show(self):
        print("  | 1 2 3")
        print("--+-------")
        for y in (1, 2, 3):
            print(y, "|", *[self.cells[x, y] for x in (1, 2, 3)])
        print()
    def won(self, symbol):
        return any(all(self.cells[c] == symbol for c in line) for line in self.LINES)

class Player:
    def __init__(self, name):
        self.name, self.score, self.symbol = name, 0.0, None
    def move(self, grid):
        while True:
            spot = int(input("Enter x coordinate: ")), int(input("Enter y coordinate: "))
            if grid.cells.get(spot) == " ":
                grid.cells[spot] = self.symbol
                return
            print("Coordinates invalid, please try again")

one = Player(input("What is the name of player one? "))
two = Player(input("What is the name of player two? "))
while True:
    one.symbol = input(f"{one.name} what symbol do you wish to use, X or O? ")
    if one.symbol in ("X", "O"):
        break
    print("Symbol to play must be uppercase X or O")
two.symbol = "O" if one.symbol == "X" else "X"
first = "XO"[random.randint(0, 100) % 2]
order = [one, two] if one.symbol == first else [two, one]
while True:
    grid = Grid()
    grid.show()
    print(order[0].name, "starts playing", order[0].symbol)
    for turn in range(9):
        player = order[turn % 2]
        player.move(grid)
        grid.show()
        if grid.won(player.symbol):
            print(player.name, "congratulations you win!")
            player.score += 1
            break
    else:
        print("A draw this time!")
        one.score += 0.5
        two.score += 0.5
    for p in (one, two):
        print(f"{p.name}, your score is: {p.score}")
    order.reverse()
    if input("Another game Y/N? ") in ("N", "n"):
        break

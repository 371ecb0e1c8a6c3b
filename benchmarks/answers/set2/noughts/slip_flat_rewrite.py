import random
WINS = [(0,1,2),(3,4,5),(6,7,8),(0,3,6),(1,4,7),(2,5,8),(0,4,8)]
class Player:
    def __init__(self, name):
        self.name, self.score, self.symbol = name, 0, None
def show(b):
    print("  | 1 2 3")
    print("--+------")
    for r in range(3):
        print(r + 1, "|", *b[r*3:r*3+3])
def check_valid_move(x, y, b):
    return x in (1, 2, 3) and y in (1, 2, 3) and b[(y-1)*3 + x-1] == " "
def has_won(b):
    return any(b[i] == b[j] == b[k] != " " for i, j, k in WINS)
ps = [Player(input(f"What is the name of player {n}? ")) for n in ("one", "two")]
while True:
    s = input(f"{ps[0].name} what symbol do you wish to use, X or O? ")
    if s in ("X", "O"): break
    print("Symbol to play must be uppercase X or O")
ps[0].symbol, ps[1].symbol = s, "XO".replace(s, "")
first = random.randrange(2)
while True:
    b = [" "] * 9
    show(b)
    print(ps[first].name, "starts playing", ps[first].symbol)
    for go in range(9):
        p = ps[(first + go) % 2]
        while True:
            x = int(input("Enter x coordinate: "))
            y = int(input("Enter y coordinate: "))
            if check_valid_move(x, y, b): break
            print("Coordinates invalid, please try again")
        b[(y-1)*3 + x-1] = p.symbol
        show(b)
        if has_won(b):
            print(p.name, "congratulations you win!")
            p.score += 1
            break
    else:
        print("A draw this time!")
        for p in ps: p.score += .5
    for p in ps: print(f"{p.name}, your score is: {p.score}")
    if input("Another game Y/N? ") in ("N", "n"): break

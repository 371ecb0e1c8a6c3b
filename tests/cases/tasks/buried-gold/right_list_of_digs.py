import random
gr = random.randrange(4) + 1
gc = random.randrange(4) + 1
dug = []
for go in range(3):
    r = int(input("Which row? "))
    c = int(input("Which column? "))
    if (r, c) == (gr, gc):
        print("Gold! You found it!")
        break
    dug.append((r, c))
    for y in range(1, 5):
        line = ""
        for x in range(1, 5):
            line += "X" if (y, x) in dug else "."
        print(line)
    print("You are", abs(r - gr) + abs(c - gc), "away")
else:
    print("Out of digs, you lost")

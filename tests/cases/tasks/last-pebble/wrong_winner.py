# Whoever takes the last pebble wins.
stones = 13
p = 2
while stones > 0:
    if p == 1:
        p = 2
    else:
        p = 1
    print("Pebbles:", stones)
    t = int(input(f"Player {p} takes: "))
    while t < 1 or t > 3 or t > stones:
        print("You can't take that")
        t = int(input(f"Player {p} takes: "))
    stones -= t
print("Player", p, "is the winner")

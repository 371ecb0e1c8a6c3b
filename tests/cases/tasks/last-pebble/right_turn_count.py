heap = 13
turn = 0
while heap != 0:
    who = turn % 2 + 1
    print("There are", heap, "pebbles")
    while True:
        n = int(input("Player " + str(who) + " take some: "))
        if n in (1, 2, 3) and n <= heap:
            break
        print("Not allowed, try again")
    heap -= n
    turn += 1
print("The winner is player", turn % 2 + 1)

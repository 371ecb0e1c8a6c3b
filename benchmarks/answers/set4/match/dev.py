def match(n):
    p1 = 0
    p2 = 0
    for i in range(1, n + 1):
        print("Game", i)
        a = input("did player 1 win? Y/N ")
        if a == "Y":
            p1 += 1
        else:
            p2 += 1
    return p1, p2

games = int(input("Number of games in the match: "))
p1, p2 = match(games)
print("Player 1 won {0} games".format(p1))
print("Player 2 won {0} games".format(p2))
if p1 > p2:
    print("Player 1 is the champion")
elif p2 > p1:
    print("Player 2 is the champion")

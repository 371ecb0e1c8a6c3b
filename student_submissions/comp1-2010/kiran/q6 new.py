p1 = 0
p2 = 0
games = int(input("How many games? "))
while games > 0:
    if input("Did Player One win the game (enter Y or N)? ") == "Y":
        p1 += 1
    else:
        p2 += 1
    games -= 1
print("Player one:", p1)
print("Player two:", p2)

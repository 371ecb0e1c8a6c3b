pebbles = 13
player = 1
while pebbles > 0:
    print("Pebbles left:", pebbles)
    take = int(input(f"Player {player}, how many do you take? "))
    while take < 1 or take > 3 or take > pebbles:
        print("You cannot take that many")
        take = int(input(f"Player {player}, how many do you take? "))
    pebbles = pebbles - take
    player = 3 - player
print("Player", player, "wins")

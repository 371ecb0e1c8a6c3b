# Lets a player take more than are left.
pile = 13
player = 1
while pile > 0:
    print(pile, "pebbles left")
    x = int(input(f"Player {player}, how many? "))
    while x < 1 or x > 3:
        print("Error")
        x = int(input(f"Player {player}, how many? "))
    pile = pile - x
    player = 2 if player == 1 else 1
print("Player", player, "wins")

import random
print("RISKY ROLL")
points = 0
again = input("Do you want to roll? ")
dice = 0
while again == "y" and dice != 1 and points < 15:
    dice = random.choice([1, 2, 3, 4, 5, 6])
    print("Roll:", dice)
    if dice > 1:
        points = points + dice
        print("Score:", points)
        if points < 15:
            again = input("Do you want to roll again? ")
if dice == 1:
    print("You are bust so you lose")
elif points >= 15:
    print("Winner!")
else:
    print("Stopped safely")

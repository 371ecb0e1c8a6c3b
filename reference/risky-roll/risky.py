import random

score = 0
roll = 0
again = "y"
while again == "y" and roll != 1 and score < 15:
    roll = random.randint(1, 6)
    print("You rolled", roll)
    if roll != 1:
        score = score + roll
        print("Your score is", score)
        if score < 15:
            again = input("Roll again (y/n)? ")
if roll == 1:
    print("Bust, you lose")
elif score >= 15:
    print("You win")
else:
    print("You stopped safely")

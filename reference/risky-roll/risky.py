import random

score = 0
playing = True
while playing:
    if input("Do you want to roll (y/n)? ") == "n":
        print("You stopped safely")
        playing = False
    else:
        roll = random.randint(1, 6)
        print("You rolled", roll)
        if roll == 1:
            print("Bust, you lose")
            playing = False
        else:
            score = score + roll
            print("Your score is", score)
            if score >= 15:
                print("You win")
                playing = False
